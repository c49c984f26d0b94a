package dev.selvedge.skills.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Toml;
import dev.selvedge.testkit.Fuzzing;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An edit of any document that parses changes that key and no other. */
public class TomlTextFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {

    List<String> parts = Fuzzing.parts(input, 2);
    String text = parts.get(0);
    JsonNode before;
    try {
      before = Toml.parse(text, "Before");
    } catch (ToolError _) {
      return;
    }
    JsonNode value = Json.tree(List.of(parts.get(1)));
    ObjectNode expected = (ObjectNode) before.deepCopy();
    String edited = TomlText.set(text, List.of("a"), "b", value);
    JsonNode after;
    try {
      after = Toml.parse(edited, "After");
    } catch (ToolError refusal) {
      // A table that is inline, dotted or no table cannot be opened again, and set-up says so.
      assertThat(before.has("a")).as(refusal.getMessage()).isTrue();
      return;
    }
    (expected.get("a") instanceof ObjectNode table ? table : expected.putObject("a"))
        .set("b", value);
    assertThat(after).isEqualTo(expected);
    expected.remove("a");
    assertThat(
            (JsonNode)
                ((ObjectNode) Toml.parse(TomlText.removeTable(edited, List.of("a")), "After"))
                    .without("a"))
        .isEqualTo(expected);
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), TomlTextFuzzTest::fuzzerTestOneInput);
  }
}
