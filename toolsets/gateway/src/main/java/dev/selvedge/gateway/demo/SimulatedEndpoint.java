package dev.selvedge.gateway.demo;

import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One simulated operation. A parameter whose name ends in {@code *} is required. */
record SimulatedEndpoint(
    String method,
    String path,
    List<String> parameters,
    String summary,
    Function<Asked, Object> answer) {
  record Asked(JsonNode query, JsonNode body) {
    String text(String name) {
      return query.path(name).asString("");
    }

    long number(String name) {
      return query.path(name).asLong(0);
    }
  }

  /** Takes a signature such as {@code GET /appliance/backup nePk* runningConfig}. */
  static SimulatedEndpoint of(String signature, String summary, Function<Asked, Object> answer) {
    List<String> words = List.of(signature.split(" ", -1));
    return new SimulatedEndpoint(
        words.get(0), words.get(1), words.subList(2, words.size()), summary, answer);
  }

  /** An object from names and values in turn. */
  static ObjectNode row(Object... pairs) {
    ObjectNode row = Json.object();
    for (int i = 0; i < pairs.length; i += 2) {
      row.set((String) pairs[i], Json.tree(pairs[i + 1]));
    }
    return row;
  }
}
