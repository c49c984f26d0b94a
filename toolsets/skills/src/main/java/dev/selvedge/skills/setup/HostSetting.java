package dev.selvedge.skills.setup;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonEditor;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A value that set-up wants in a host's JSON settings, unless the user has one there already.
 *
 * @param item whether it joins the list at {@code path}, and is not itself the value there
 */
record HostSetting(List<String> path, JsonNode value, boolean item) {
  /** Those that the text lacks, each after the lists and objects that must be made for it. */
  static List<HostSetting> missing(String text, List<HostSetting> wanted) {
    List<HostSetting> missing = new ArrayList<>();
    JsonNode root = ConfigEntries.json(text);
    wanted.forEach(addition -> missing.addAll(addition.missingIn(root)));
    return missing.stream().distinct().toList();
  }

  private List<HostSetting> missingIn(JsonNode root) {
    List<HostSetting> missing = new ArrayList<>();
    int containers = item ? path.size() : path.size() - 1;
    for (int depth = 1; depth <= containers; depth++) {
      JsonNode wanted = item && depth == containers ? Json.array() : Json.object();
      JsonNode present = find(root, path.subList(0, depth));
      if (present.isMissingNode()) {
        missing.add(new HostSetting(path.subList(0, depth), wanted, false));
      } else if (present.isString() && !item) {
        return List.of(); // The user's one answer for everything below it.
      } else if (present.getNodeType() != wanted.getNodeType()) {
        throw ToolError.invalid(
            "Its '"
                + path.get(depth - 1)
                + "' is not "
                + (wanted.isArray() ? "a list." : "an object."));
      }
    }
    if (item ? indexIn(root) < 0 : find(root, path).isMissingNode()) {
      missing.add(this);
    }
    return missing;
  }

  String addTo(String text) {
    List<String> place = item ? at(find(ConfigEntries.json(text), path).size()) : path;
    return JsonEditor.set(ConfigEntries.orEmptyObject(text), place, value);
  }

  /** Leaves a value that the user has since changed, or a list that they have added to. */
  String removeFrom(String text) {
    JsonNode root = ConfigEntries.json(text);
    if (item) {
      return indexIn(root) < 0 ? text : JsonEditor.remove(text, at(indexIn(root)));
    }
    return find(root, path).equals(value) ? JsonEditor.remove(text, path) : text;
  }

  private int indexIn(JsonNode root) {
    JsonNode list = find(root, path);
    return list.isArray() ? list.valueStream().toList().indexOf(value) : -1;
  }

  private List<String> at(int index) {
    return ConfigEntries.plus(path, String.valueOf(index));
  }

  private static JsonNode find(JsonNode root, List<String> path) {
    JsonNode node = root;
    for (String name : path) {
      node = node.path(name);
    }
    return node;
  }
}
