package dev.selvedge.apps.config;

import dev.selvedge.formats.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON Merge Patch, as RFC 7396 defines it. */
public final class MergePatch {
  private MergePatch() {}

  public static JsonNode apply(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode merged = target instanceof ObjectNode object ? object.deepCopy() : Json.object();
    patch.forEachEntry(
        (name, value) -> {
          if (value.isNull()) {
            merged.remove(name);
          } else {
            merged.set(name, apply(merged.path(name), value));
          }
        });
    return merged;
  }
}
