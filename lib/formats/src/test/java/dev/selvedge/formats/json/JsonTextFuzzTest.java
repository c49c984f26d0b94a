package dev.selvedge.formats.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Fuzzing;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An edit of any document that parses changes that value and no other. */
public class JsonTextFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {

    List<String> parts = Fuzzing.parts(input, 2);
    String text = parts.get(0);
    JsonNode before;
    try {
      before = Json.parse(text, "Before");
    } catch (ToolError _) {
      return;
    }
    if (!before.isObject() || !(before.path("a").isObject() || !before.hasNonNull("a"))) {
      return;
    }
    List<String> path = List.of("a", "b");
    JsonNode value = Json.tree(List.of(parts.get(1)));
    ObjectNode expected = (ObjectNode) before.deepCopy();
    ObjectNode inner =
        expected.get("a") instanceof ObjectNode object ? object : expected.putObject("a");
    inner.set("b", value);

    String edited = JsonEditor.set(text, path, value);
    assertThat(Json.parse(edited, "After")).isEqualTo(expected);

    // A key that is given twice is removed twice.
    while (Json.parse(edited, "After").path("a").has("b")) {
      edited = JsonEditor.remove(edited, path);
    }
    inner.remove("b");
    assertThat(Json.parse(edited, "After")).isEqualTo(expected);
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), JsonTextFuzzTest::fuzzerTestOneInput);
  }
}
