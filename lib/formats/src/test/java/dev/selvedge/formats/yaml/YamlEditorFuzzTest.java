package dev.selvedge.formats.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.testkit.Fuzzing;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** An edit of any text is refused with a reason, or reads back. */
public class YamlEditorFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {

    List<String> parts = Fuzzing.parts(input, 2);
    String text = Texts.withUnixLineEnds(parts.get(0));
    List<String> path = List.of("a", "b");
    JsonNode value = Json.tree(parts.get(1));
    try {
      assertThat(Yaml.parse(YamlEditor.set(text, "It", path, value), "It").tree().at("/a/b"))
          .isEqualTo(value);
    } catch (ToolError refusal) {
      assertThat(refusal.getMessage()).startsWith("It");
    }
    try {
      assertThat(Yaml.parse(YamlEditor.remove(text, "It", path), "It").tree().path("a").has("b"))
          .isFalse();
    } catch (ToolError refusal) {
      assertThat(refusal.getMessage()).startsWith("It");
    }
    try {
      assertThat(Yaml.parse(YamlEditor.set("", "It", path, value), "It").tree().at("/a/b"))
          .isEqualTo(value);
    } catch (ToolError refusal) {
      throw new AssertionError("Any value can be written to a new file", refusal);
    }
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), YamlEditorFuzzTest::fuzzerTestOneInput);
  }
}
