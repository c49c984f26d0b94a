package dev.selvedge.runtime.dispatch;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Trim;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Cuts a result to what a model can take, and says that it did. */
record OutputBudget(int characters) {
  private static final String NOTE_FIELD = "cut_to_fit";
  private static final int ROOM_FOR_NOTE = 130;

  String fit(String text) {
    if (text.length() <= characters) {
      return text;
    }
    String note = "\n[" + note(text.length()) + "]";
    return Texts.head(text, characters - note.length()) + note;
  }

  /** The result keeps its shape, and so still fits the tool's output schema. */
  JsonNode fit(JsonNode tree) {
    JsonNode kept = Trim.within(tree, characters - ROOM_FOR_NOTE);
    return kept instanceof ObjectNode cut && !kept.equals(tree)
        ? cut.put(NOTE_FIELD, note(Json.compact(tree).length()))
        : kept;
  }

  private static String note(int whole) {
    return "Cut to fit: the whole result has "
        + Units.number(whole)
        + " characters. Ask for less to see the rest.";
  }
}
