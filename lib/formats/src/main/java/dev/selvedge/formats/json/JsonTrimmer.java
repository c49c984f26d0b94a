package dev.selvedge.formats.json;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Cuts a tree to a size while keeping it well-formed, and says what went. */
public final class JsonTrimmer {
  /** Short strings are names, ids and enum values, which are useless once cut. */
  private static final int SHORTEST_CUT = 100;

  /** Fewer keys than this make a record, whose schema may require them all. */
  private static final int FEWEST_KEYS = 40;

  private static final int CHARACTERS_PER_ITEM = 20;
  private static final int CUTS_NAMED = 5;

  /** Caps on the items of each list, the keys of each object and the length of each string. */
  private record Caps(int items, int keys, int length) {}

  private JsonTrimmer() {}

  /** Keeps fewer items whole where that is enough, and shortens the items only where it is not. */
  public static JsonNode within(JsonNode tree, int characters) {
    if (size(tree, characters) <= characters) {
      return tree;
    }
    return fewerItems(tree, characters)
        .or(
            () ->
                largest(
                    characters * (long) CHARACTERS_PER_ITEM,
                    characters,
                    level ->
                        cut(
                            tree,
                            new Caps(
                                Math.max(1, level / CHARACTERS_PER_ITEM),
                                Math.max(FEWEST_KEYS, level / CHARACTERS_PER_ITEM),
                                Math.max(SHORTEST_CUT, level)))))
        .or(
            () ->
                largest(
                    FEWEST_KEYS, characters, keys -> cut(tree, new Caps(1, keys, SHORTEST_CUT))))
        .orElseGet(() -> cut(tree, new Caps(0, 0, SHORTEST_CUT)));
  }

  /** Shortens only the tree itself if it is a list, or else its longest field that is one. */
  private static Optional<JsonNode> fewerItems(JsonNode tree, int characters) {
    Optional<Map.Entry<String, JsonNode>> field =
        tree.propertyStream()
            .filter(entry -> entry.getValue().isArray())
            .max(Comparator.comparingInt(entry -> entry.getValue().size()));
    JsonNode list = field.map(Map.Entry::getValue).orElse(tree);
    return !list.isArray()
        ? Optional.empty()
        : largest(
            list.size(),
            characters,
            count -> {
              ArrayNode fewer = Json.array().addAll(list.valueStream().limit(count).toList());
              return field.isEmpty()
                  ? fewer
                  : Json.object().setAll((ObjectNode) tree).set(field.get().getKey(), fewer);
            });
  }

  private static Optional<JsonNode> largest(long most, int characters, IntFunction<JsonNode> make) {
    JsonNode best = null;
    for (int low = 1, high = (int) Math.min(most, Integer.MAX_VALUE - 1); low <= high; ) {
      int middle = low + (high - low) / 2;
      JsonNode tried = make.apply(middle);
      if (size(tried, characters) <= characters) {
        best = tried;
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return Optional.ofNullable(best);
  }

  /** The length as JSON, counted no further than just past {@code enough}. */
  private static long size(JsonNode node, long enough) {
    if (!node.isContainer()) {
      return node.isString()
          ? quotedLength(node.asString())
          : node.asString("null").length() + (node.isNull() ? 4 : 0);
    }
    long size = 2;
    for (Iterator<String> names = node.propertyNames().iterator();
        names.hasNext() && size <= enough; ) {
      size += quotedLength(names.next()) + 1;
    }
    for (Iterator<JsonNode> members = node.iterator(); members.hasNext() && size <= enough; ) {
      size += size(members.next(), enough - size) + 1;
    }
    return size;
  }

  private static long quotedLength(String text) {
    long length = text.length() + 2L;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      int units = Character.charCount(c);
      length +=
          c == '"' || c == '\\' || c == '\n' || c == '\t'
              ? 1
              : c < ' ' || Json.isInvisible(c) ? 5 * units : 0;
      i += units;
    }
    return length;
  }

  private static JsonNode cut(JsonNode node, Caps caps) {
    if (node.isObject()) {
      ObjectNode kept = Json.object();
      node.propertyStream()
          .limit(caps.keys())
          .forEach(entry -> kept.set(entry.getKey(), cut(entry.getValue(), caps)));
      return kept;
    }
    if (node.isArray()) {
      return Json.array()
          .addAll(node.valueStream().limit(caps.items()).map(item -> cut(item, caps)).toList());
    }
    return node.isString() && node.asString().length() > caps.length()
        ? Json.tree(Texts.shorten(node.asString(), caps.length()))
        : node;
  }

  /** A sentence on what {@code kept} lacks of {@code whole}. */
  public static String describe(JsonNode whole, JsonNode kept) {
    List<String> cuts = new ArrayList<>();
    findCuts("$", whole, kept, cuts);
    return "Cut to fit, from "
        + Units.number(Json.compact(whole).length())
        + " characters: "
        + cuts.stream().limit(CUTS_NAMED).collect(joining("; "))
        + (cuts.size() > CUTS_NAMED ? "; and " + (cuts.size() - CUTS_NAMED) + " more cuts." : ".");
  }

  private static void findCuts(String path, JsonNode whole, JsonNode kept, List<String> cuts) {
    if (whole.size() > kept.size()) {
      cuts.add(
          Texts.shorten(path, 80)
              + " shows "
              + kept.size()
              + " of "
              + whole.size()
              + (whole.isArray() ? " items" : " fields"));
    } else if (whole.isString() && !whole.equals(kept)) {
      cuts.add(
          Texts.shorten(path, 80)
              + " shows "
              + kept.asString().length()
              + " of "
              + whole.asString().length()
              + " characters");
    }
    kept.forEachEntry(
        (name, member) -> findCuts(path + "." + name, whole.path(name), member, cuts));
    for (int i = 0; kept.isArray() && i < kept.size(); i++) {
      findCuts(path + "[" + i + "]", whole.get(i), kept.get(i), cuts);
    }
  }
}
