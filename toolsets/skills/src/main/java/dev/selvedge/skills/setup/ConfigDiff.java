package dev.selvedge.skills.setup;

import dev.selvedge.formats.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Says how a host's file changes, by value. A line of such a file may hold another server's
 * secrets, and our own entry the user's, so only values that set-up writes are printed.
 */
final class ConfigDiff {
  private final List<String> lines = new ArrayList<>();

  private ConfigDiff() {}

  static String between(JsonNode before, JsonNode after) {
    ConfigDiff diff = new ConfigDiff();
    diff.compare("", before, after);
    return String.join("\n", diff.lines);
  }

  private void compare(String path, JsonNode before, JsonNode after) {
    if (after.isNull() && before.isObject()) {
      compare(path, before, Json.object()); // As YAML reads a mapping that has been emptied.
      return;
    }
    if (before.equals(after)) {
      return;
    }
    if (after.isObject()
        || (before.isObject()
            && after.isMissingNode()
            && !path.endsWith("." + ConfigEntries.NAME))) {
      Set<String> names = new LinkedHashSet<>(before.propertyNames());
      names.addAll(after.propertyNames());
      for (String name : names) {
        compare(path.isEmpty() ? name : path + "." + name, before.path(name), after.path(name));
      }
    } else if (after.isArray() && before.isArray()) {
      compareItems(path, before, after);
    } else if (!after.isMissingNode()) {
      lines.add("+ " + path + " = " + Json.compact(after));
    } else if (before.isArray()) {
      compareItems(path, before, after);
    } else {
      lines.add("- " + path);
    }
  }

  private void compareItems(String path, JsonNode before, JsonNode after) {
    List<JsonNode> added = new ArrayList<>(after.valueStream().toList());
    List<Integer> removed = new ArrayList<>();
    for (int i = 0; i < before.size(); i++) {
      if (!added.remove(before.get(i))) {
        removed.add(i);
      }
    }
    for (int i : removed) {
      JsonNode item = before.get(i);
      if (item.isContainer() && !added.isEmpty()) {
        compare(path + "[" + i + "]", item, added.removeFirst());
      } else {
        boolean isRule = path.endsWith(".allow");
        lines.add("- " + path + (isRule ? "[] " + Json.compact(item) : "[" + i + "]"));
      }
    }
    added.forEach(item -> lines.add("+ " + path + "[] " + Json.compact(item)));
  }
}
