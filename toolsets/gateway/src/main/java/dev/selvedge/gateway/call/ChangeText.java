package dev.selvedge.gateway.call;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A write's preview as a person reads it: how grave it is, the request, and the diff. */
final class ChangeText {
  private ChangeText() {}

  /** Takes the tree that a model is given, so that both see the same. */
  static String of(JsonNode change) {
    List<String> lines = new ArrayList<>();
    String heading =
        switch (change.path("risk").asString("")) {
          case "high" -> "HIGH RISK";
          case "destructive" -> "Deletion";
          default -> "Change";
        };
    String operation = change.path("operation").asString("");
    lines.add(
        heading
            + " on "
            + change.path("api").asString("")
            + (operation.isEmpty() ? "" : ": " + operation));
    change.path("warnings").forEach(warning -> lines.add("! " + warning.asString("")));
    String path = Json.compact(change.path("path"));
    lines.add("");
    lines.add(change.path("method").asString("") + " " + path.substring(1, path.length() - 1));
    for (String part : List.of("query", "headers", "body")) {
      if (change.has(part)) {
        String line = Json.compact(change.get(part));
        lines.add(part + ": " + (line.length() < 80 ? line : Json.pretty(change.get(part))));
      }
    }
    if (change.has("diff")) {
      lines.add(change.get("diff").isEmpty() ? "\nThat is what it holds already." : "");
    }
    for (JsonNode entry : change.path("diff")) {
      String name = ControlCodes.oneLine(entry.path("path").asString(""));
      String label = name.isEmpty() ? "" : name + ": ";
      if (entry.has("from")) {
        lines.add("- " + label + Json.compact(entry.get("from")));
      }
      if (entry.has("to") || !entry.has("from")) {
        lines.add(entry.has("to") ? "+ " + label + Json.compact(entry.get("to")) : name);
      }
    }
    if (change.has("not_shown")) {
      lines.add(change.get("not_shown").asString(""));
    }
    return String.join("\n", lines);
  }

  static String question(JsonNode change) {
    return of(change)
        + "\n\n"
        + switch (change.path("risk").asString("")) {
          case "high" -> "Send this high-risk change?";
          case "destructive" -> "Delete it?";
          default -> "Send this change?";
        };
  }
}
