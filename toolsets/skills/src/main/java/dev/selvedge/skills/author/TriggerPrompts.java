package dev.selvedge.skills.author;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The prompts that should, and should not, find a skill. */
record TriggerPrompts(List<String> should, List<String> shouldNot) {
  static final String USUAL_FILE = "triggers.yaml";

  private static final int MAX_BYTES = 4 << 20;

  /**
   * Reads YAML or JSON: lists under {@code should} and {@code should_not}, or a list of {@code
   * {query, should_trigger}}.
   */
  static TriggerPrompts read(Path file) {
    Yaml yaml = Yaml.parse(Texts.read(file, MAX_BYTES), file.toString());
    yaml.refuseRepeats();
    TriggerPrompts prompts = new TriggerPrompts(new ArrayList<>(), new ArrayList<>());
    JsonNode tree = yaml.tree();
    if (tree.isArray()) {
      for (JsonNode entry : tree) {
        String expected = entry.path("should_trigger").asString("").toLowerCase(Locale.ROOT);
        if (!expected.matches("true|false|yes|no")) {
          throw malformed(file);
        }
        prompts.add(
            expected.matches("true|yes"),
            entry.has("query") ? entry.path("query") : entry.path("prompt"),
            file);
      }
    } else if (tree.isObject()) {
      tree.forEachEntry(
          (key, value) -> {
            String kind = key.toLowerCase(Locale.ROOT).replaceAll("[ _-]|trigger", "");
            if (!kind.matches("should(not)?")) {
              throw malformed(file);
            }
            (value.isArray() ? value : List.of(value))
                .forEach(prompt -> prompts.add(kind.equals("should"), prompt, file));
          });
    } else {
      throw malformed(file);
    }
    return prompts;
  }

  private void add(boolean expected, JsonNode prompt, Path file) {
    if (prompt.isContainer() || prompt.isMissingNode()) {
      throw ToolError.invalid(
          file + " has a prompt that is not text. Put quotes around one that holds a colon.");
    }
    if (!prompt.isNull() && !prompt.asString().isBlank()) {
      (expected ? should : shouldNot).add(prompt.asString());
    }
  }

  private static ToolError malformed(Path file) {
    return ToolError.invalid(
        file
            + " must list prompts under 'should' and 'should_not', or be a list of {query,"
            + " should_trigger}.");
  }
}
