package dev.selvedge.skills.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Toml;
import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class TomlTextTest {
  /** Values that hold what looks like a table, a comment or the end of a statement. */
  private static final List<String> VALUES =
      List.of(
          "1 # it's [ours]",
          "\"a \\\" # [ours]\"",
          "'C:\\dir\\'",
          "\"\"\"\n[ours]\nkey = 1\n\"\"\"",
          "'''\n[ours]\n'''",
          "[\n  [1], # ]\n  [2],\n]",
          "{ a = \"}\" }");

  @Test
  void anEditReadsBackAndLeavesEverythingElse() {
    Property.check(
        200,
        random -> {
          StringBuilder written = new StringBuilder();
          for (int i = random.nextInt(8); i > 0; i--) {
            written.append(Property.oneOf(random, List.of("", "# \"note\n", "\n[t" + i + "]\n")));
            written.append("k" + i + " = " + Property.oneOf(random, VALUES) + "\n");
          }
          String text = written.toString().replace("\n", random.nextBoolean() ? "\n" : "\r\n");
          JsonNode value = Json.tree(List.of(Property.awkwardText(random, 12)));

          String edited = TomlText.set(text, List.of("ours"), "key", value);

          JsonNode before = Toml.parse(text, "Before");
          ObjectNode expected = (ObjectNode) before.deepCopy();
          expected.putObject("ours").set("key", value);
          assertThat(Toml.parse(edited, "After")).isEqualTo(expected);
          assertThat(TomlText.removeTable(edited, List.of("ours"))).isEqualTo(text);
        });
  }
}
