package dev.selvedge.formats.yaml;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A setting that holds a list: a YAML list in the file, or items between commas elsewhere. */
public record ListSetting(Setting<JsonNode> setting) {
  public ListSetting(String key, String description) {
    this(new Setting<>(key, JsonNode.class, Json.array(), description));
  }

  public List<String> in(ToolsetContext context) {
    JsonNode value = context.setting(setting);
    if (value.isString() && value.asString().strip().startsWith("[")) {
      value = Yaml.parse(value.asString(), setting.key()).tree();
    }
    if (value.isObject() || value.valueStream().anyMatch(item -> !item.isValueNode())) {
      throw ToolError.invalid(
          "The setting "
              + setting.key()
              + " must be a list of texts. Mend it with `selvedge config edit`.");
    }
    Stream<String> items =
        value.isArray()
            ? value.valueStream().map(JsonNode::asString)
            : Arrays.stream(value.asString().split(",", -1));
    return items.map(String::strip).filter(item -> !item.isEmpty()).toList();
  }
}
