package dev.selvedge.runtime.dispatch;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonTrimmer;
import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Units;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Cuts a result for a model's host, and says that it did. The text, which the model reads, fits the
 * smallest host. The JSON, which programs read, may be as large as the tool allows.
 */
record OutputBudget(int characters) {
  private static final String NOTE_FIELD = "cut_to_fit";
  private static final int ROOM_FOR_NOTE = 130;

  /** Leaves room for naming what was cut, and for the reason of a shortfall. */
  private static final int ROOM_AFTER_TEXT = 1_000;

  String fit(String text) {
    if (characters == Integer.MAX_VALUE || ModelOutputLimits.size(text) <= room()) {
      return text;
    }
    return text.substring(0, ModelOutputLimits.end(text, 0, room()))
        + "\n["
        + note(text.length())
        + "]";
  }

  /** The result keeps its shape, and so still fits the tool's output schema. */
  JsonNode fit(JsonNode tree) {
    JsonNode kept = JsonTrimmer.within(tree, characters - ROOM_FOR_NOTE);
    return kept instanceof ObjectNode cut && !kept.equals(tree)
        ? cut.put(NOTE_FIELD, note(Json.compact(tree).length()))
        : kept;
  }

  /** The text of a result that has no wording of its own. */
  String asText(JsonNode tree) {
    JsonNode kept = characters == Integer.MAX_VALUE ? tree : ModelOutputLimits.trim(tree, room());
    return Json.compact(
        kept instanceof ObjectNode cut && !kept.equals(tree)
            ? cut.put(
                NOTE_FIELD, JsonTrimmer.describe(tree, kept) + " Ask for less to see the rest.")
            : kept);
  }

  private int room() {
    return Math.min(characters, ModelOutputLimits.LIMIT) - ROOM_AFTER_TEXT;
  }

  private static String note(int whole) {
    return "Cut to fit: the whole result has "
        + Units.number(whole)
        + " characters. Ask for less to see the rest.";
  }
}
