package dev.selvedge.mcp.protocol;

import dev.selvedge.api.ExactNumbers;
import dev.selvedge.formats.json.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and builds JSON-RPC messages as trees. */
public final class JsonRpcMessages {
  public static final int MAX_DEPTH = 64;

  static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .addModule(ExactNumbers.module())
          .build();

  private JsonRpcMessages() {}

  public static McpJsonMapper sdkMapper() {
    return new JacksonMcpJsonMapper(MAPPER);
  }

  /** One message or a batch; text that is no JSON raises the parse error to answer with. */
  public static JsonNode parse(byte[] text) {
    try {
      JsonNode message = MAPPER.readTree(text);
      if (message.isMissingNode()) {
        throw new McpException(ErrorCodes.PARSE_ERROR, "Parse error: the message is empty.");
      }
      return message;
    } catch (StreamConstraintsException _) {
      throw new McpException(
          ErrorCodes.PARSE_ERROR,
          "Parse error: a message may be nested " + MAX_DEPTH + " levels deep at most.");
    } catch (JacksonException _) {
      throw new McpException(ErrorCodes.PARSE_ERROR, "Parse error: the message is not valid JSON.");
    }
  }

  public static byte[] bytes(JsonNode message) {
    return MAPPER.writeValueAsBytes(message);
  }

  /** The error that answers something which is no request, notification or response. */
  public static Optional<ObjectNode> refusalOf(JsonNode message) {
    JsonNode id = message.path("id");
    boolean usableId = id.isString() || (id.isIntegralNumber() && id.canConvertToLong());
    boolean wellFormed =
        message.has("method")
            ? message.get("method").isString() && (usableId || id.isMissingNode())
            : message.has("result") || message.has("error");
    if (wellFormed && message.path("jsonrpc").asString("").equals("2.0")) {
      return Optional.empty();
    }
    return Optional.of(
        error(
            usableId ? id : NullNode.instance,
            new McpException(
                ErrorCodes.INVALID_REQUEST,
                "Invalid request: send an object with \"jsonrpc\":\"2.0\", a method, and an id that"
                    + " is a string or an integer.")));
  }

  public static boolean isRequest(JsonNode message) {
    return message.has("method") && message.has("id");
  }

  public static String methodOf(JsonNode message) {
    return message.path("method").asString("");
  }

  /** Whether a request follows the rules of 2026-07-28, under which it names its own version. */
  public static boolean isModern(JsonNode message) {
    return methodOf(message).equals("server/discover")
        || message.path("params").path("_meta").has("io.modelcontextprotocol/protocolVersion");
  }

  public static ObjectNode result(JsonNode id, JsonNode result) {
    return envelope().set("id", id).set("result", result);
  }

  public static ObjectNode error(JsonNode id, McpException failure) {
    return envelope().set("id", id).set("error", MAPPER.valueToTree(failure.error()));
  }

  public static ObjectNode notification(String method, ObjectNode params) {
    return envelope().put("method", method).set("params", params);
  }

  private static ObjectNode envelope() {
    return Json.object().put("jsonrpc", "2.0");
  }
}
