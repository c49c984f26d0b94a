package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Cleans the fields of an output that are marked {@link Untrusted}, and no others. */
final class Redactor {
  private Redactor() {}

  static <O> O redact(O output, Class<O> type) {
    return type.cast(walk(output, false));
  }

  static JsonNode redactAll(JsonNode tree) {
    return Json.mapStrings(tree, Redactor::clean);
  }

  private static Object walk(Object value, boolean outside) {
    return switch (value) {
      case String text when outside -> clean(text);
      case JsonNode tree when outside -> redactFields(tree, "");
      case List<?> items ->
          items.stream().map(item -> item == null ? null : walk(item, outside)).toList();
      case Map<?, ?> entries -> {
        var clean = new LinkedHashMap<Object, @Nullable Object>();
        entries.forEach(
            (key, entry) -> clean.put(key, entry == null ? null : walk(entry, outside)));
        yield clean;
      }
      case Record struct -> walkRecord(struct, outside);
      default -> value;
    };
  }

  /** In someone else's document, a field's name can be the only sign of a secret. */
  private static JsonNode redactFields(JsonNode node, String field) {
    if (node.isObject()) {
      ObjectNode clean = Json.object();
      node.forEachEntry(
          (name, value) ->
              clean.set(
                  name,
                  redactFields(
                      value, name.equals("value") ? node.path("name").asString("") : name)));
      return clean;
    }
    if (node.isArray()) {
      return Json.array()
          .addAll(node.valueStream().map(item -> redactFields(item, field)).toList());
    }
    return CredentialRedactor.isSecretField(field, node)
        ? Json.tree(CredentialRedactor.PLACEHOLDER)
        : redactAll(node);
  }

  private static Object walkRecord(Record struct, boolean outside) {
    JsonShape.Struct shape = new JsonShape.Struct(struct.getClass());
    List<@Nullable Object> values = new ArrayList<>();
    boolean changed = false;
    for (Field field : shape.fields()) {
      Object value = field.valueIn(struct);
      Object clean = value == null ? null : walk(value, outside || field.has(Untrusted.class));
      changed |= !Objects.equals(value, clean);
      values.add(clean);
    }
    return changed ? shape.create(values) : struct;
  }

  /** Codes go first, or one placed inside a credential would hide it. */
  private static String clean(String text) {
    return CredentialRedactor.redact(ControlCodes.strip(text));
  }
}
