package dev.selvedge.runtime.dispatch;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Cuts a result to what a model can take, and says that it did. */
record OutputBudget(int characters) {
  static final String NOTE_FIELD = "cut_to_fit";

  /** Short strings are names, ids and enum values, which are useless once cut. */
  private static final int SHORTEST_CUT = 100;

  /** Fewer keys than this make a record, whose schema may require them all. */
  private static final int FEWEST_KEYS = 40;

  private static final int CHARACTERS_PER_ITEM = 20;

  String fit(String text) {
    if (text.length() <= characters) {
      return text;
    }
    String note = "\n[" + note(text.length()) + "]";
    return Texts.head(text, characters - note.length()) + note;
  }

  /** Shortens the longest strings and lists first. The result keeps its shape. */
  JsonNode fit(JsonNode tree) {
    int whole = Json.compact(tree).length();
    if (whole <= characters) {
      return tree;
    }
    int fits = 0;
    int tooMuch = characters * CHARACTERS_PER_ITEM;
    while (tooMuch - fits > CHARACTERS_PER_ITEM / 2) {
      int level = fits + (tooMuch - fits) / 2;
      if (Json.compact(noted(trim(tree, level), whole)).length() <= characters) {
        fits = level;
      } else {
        tooMuch = level;
      }
    }
    return noted(trim(tree, fits), whole);
  }

  private JsonNode noted(JsonNode tree, int whole) {
    return tree instanceof ObjectNode object ? object.put(NOTE_FIELD, note(whole)) : tree;
  }

  private String note(int whole) {
    return "Cut to fit: the whole result has "
        + Units.number(whole)
        + " characters. Ask for less to see the rest.";
  }

  private static JsonNode trim(JsonNode node, int level) {
    int items = level / CHARACTERS_PER_ITEM;
    return switch (node) {
      case ObjectNode object -> {
        ObjectNode kept = Json.object();
        object
            .propertyStream()
            .limit(Math.max(FEWEST_KEYS, items))
            .forEach(entry -> kept.set(entry.getKey(), trim(entry.getValue(), level)));
        yield kept;
      }
      case ArrayNode array ->
          Json.array()
              .addAll(array.valueStream().limit(items).map(item -> trim(item, level)).toList());
      default ->
          node.isString()
              ? Json.tree(Texts.shorten(node.asString(), Math.max(SHORTEST_CUT, level)))
              : node;
    };
  }
}
