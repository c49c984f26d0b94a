package dev.selvedge.agent.loop;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One field of a form that a tool puts to the person, as its JSON Schema describes it. */
public record FormField(String name, JsonNode schema) {
  public static List<FormField> allOf(ObjectNode form) {
    return form.path("properties")
        .propertyStream()
        .map(field -> new FormField(field.getKey(), field.getValue()))
        .toList();
  }

  public String title() {
    return schema.path("title").asString("Your " + name);
  }

  public boolean isFlag() {
    return schema.path("type").asString("").equals("boolean");
  }

  /**
   * Whether the answer must be one of its {@link #choices}, which otherwise are only likely ones.
   */
  public boolean isClosed() {
    return isFlag() || schema.has("enum");
  }

  public boolean isSecret() {
    return schema.path("writeOnly").asBoolean(false);
  }

  public List<String> choices() {
    return isFlag()
        ? List.of("no", "yes")
        : schema
            .path(schema.has("enum") ? "enum" : "examples")
            .valueStream()
            .map(choice -> choice.asString(""))
            .toList();
  }

  /** Enters an answer among a form's values, in this field's type. */
  public void fill(ObjectNode values, String answer) {
    if (isFlag()) {
      values.put(name, answer.matches("(?i)y|yes"));
    } else {
      values.put(name, answer);
    }
  }
}
