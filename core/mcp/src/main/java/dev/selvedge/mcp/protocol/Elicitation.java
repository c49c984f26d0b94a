package dev.selvedge.mcp.protocol;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What both eras say when they put a form to a person. */
final class Elicitation {
  static final String METHOD = "elicitation/create";

  private Elicitation() {}

  /** A client that names no mode predates modes, and shows forms. */
  static boolean showsForms(JsonNode capabilities) {
    JsonNode declared = capabilities.path("elicitation");
    return declared.isObject() && (declared.has("form") || !declared.has("url"));
  }

  static ObjectNode question(String message, ObjectNode form) {
    return Json.object().put("message", ControlCodes.strip(message)).set("requestedSchema", form);
  }

  static Optional<ObjectNode> valuesIn(JsonNode reply) {
    if (!reply.path("action").asString("").equals("accept")) {
      return Optional.empty();
    }
    return Optional.of(reply.path("content") instanceof ObjectNode values ? values : Json.object());
  }
}
