package dev.selvedge.formats.yaml;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A setting that holds a list: a YAML list in the file, or items between commas elsewhere. */
public record ListSetting(Setting<JsonNode> setting) {
  /** Brackets around items without quotes, which YAML would refuse if one were ::1. */
  private static final Pattern BARE_LIST = Pattern.compile("\\[(?![\\[{])[^\"'{}]*]");

  private static final Pattern IPV6 = Pattern.compile("\\[\\p{XDigit}*:[\\p{XDigit}:.]*]");

  public ListSetting(String key, String description) {
    this(new Setting<>(key, JsonNode.class, Json.array(), description));
  }

  public List<String> in(ToolsetContext context) {
    return items(context.setting(setting));
  }

  /** The items in a value of this setting. */
  public List<String> items(JsonNode given) {
    String typed = given.isString() ? given.asString().strip() : "";
    JsonNode value = given;
    if (BARE_LIST.matcher(typed).matches()) {
      value = Json.tree(typed.substring(1, typed.length() - 1));
    } else if (typed.startsWith("[") && !IPV6.matcher(typed).lookingAt()) {
      value = Yaml.parse(typed, setting.key()).tree();
    }
    if (value.isObject() || value.valueStream().anyMatch(item -> !item.isValueNode())) {
      throw ToolError.invalid(
          "The setting "
              + setting.key()
              + " must be a list of texts. Fix it with `selvedge config edit`.");
    }
    Stream<String> items =
        value.isArray()
            ? value.valueStream().map(JsonNode::asString)
            : Arrays.stream(value.asString().split(",", -1));
    return items.map(String::strip).filter(item -> !item.isEmpty()).toList();
  }
}
