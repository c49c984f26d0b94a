package dev.selvedge.migrate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Another program's settings. Reading a value takes it out, so that what was not carried can be
 * named.
 */
final class ForeignConfig {
  private final JsonNode whole;
  private final JsonNode rest;

  ForeignConfig(JsonNode tree) {
    this.whole = tree;
    this.rest = tree.deepCopy();
  }

  /** Takes all of these dotted paths, and gives the first value among them. */
  JsonNode take(String... paths) {
    JsonNode first = MissingNode.getInstance();
    for (String path : paths) {
      JsonPointer at = JsonPointer.compile("/" + path.replace('.', '/'));
      if (rest.at(at.head()) instanceof ObjectNode parent) {
        JsonNode value = parent.remove(at.last().getMatchingProperty());
        first = first.isMissingNode() && value != null && !isNothing(value) ? value : first;
      }
    }
    return first;
  }

  String text(String... paths) {
    return text(take(paths));
  }

  static String text(JsonNode value) {
    return value.isValueNode() && !value.isNull() ? value.asString("").strip() : "";
  }

  /** A list of texts, which may also be written as one. */
  static List<String> texts(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .map(ForeignConfig::text)
        .filter(text -> !text.isEmpty())
        .toList();
  }

  JsonNode peek(String path) {
    return rest.at("/" + path.replace('.', '/'));
  }

  static boolean isNothing(JsonNode value) {
    return value.isContainer()
        ? value.valueStream().allMatch(ForeignConfig::isNothing)
        : text(value).isEmpty();
  }

  /** The paths that nobody took. A section that is untouched is named as one. */
  List<String> untaken() {
    List<String> paths = new ArrayList<>();
    collect(rest, whole, "", paths);
    return paths;
  }

  private static void collect(JsonNode rest, JsonNode whole, String prefix, List<String> paths) {
    rest.forEachEntry(
        (name, value) -> {
          if (!value.equals(whole.path(name))) {
            collect(value, whole.path(name), prefix + name + ".", paths);
          } else if (!isNothing(value)) {
            paths.add(prefix + name);
          }
        });
  }
}
