package dev.selvedge.formats.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class YamlRemovalTest {
  @Test
  void theRestOfTheTextStays() {
    String text = "# top\na:\n  b: 1 # gone\n  # stays\n  c: |\n    text\nd: {e: 1, f: 2} # too\n";
    assertThat(YamlEditor.remove(text, "t", List.of("a", "b")))
        .isEqualTo(text.replace("  b: 1 # gone\n", ""));
    assertThat(YamlEditor.remove(text, "t", List.of("a", "c")))
        .isEqualTo(text.replace("  c: |\n    text\n", ""));
    assertThat(YamlEditor.remove(text, "t", List.of("d", "e"))).endsWith("d: {\"f\":2} # too\n");
    assertThat(YamlEditor.remove(text, "t", List.of("a", "b", "x"))).isEqualTo(text);
    assertThat(YamlEditor.remove("# top\na:\n  b: 1", "t", List.of("a", "b"))).isEqualTo("# top\n");
  }

  @Test
  void whatIsWrittenReadsBackAndLosesOnlyWhatIsRemoved() {
    Property.check(
        200,
        random -> {
          ObjectNode tree = mapping(random, 2);
          String text = YamlEditor.write(tree);
          assertThat(Yaml.parse(text, "t").tree()).isEqualTo(tree);
          String key = Property.oneOf(random, List.copyOf(tree.propertyNames()));
          JsonNode left = Yaml.parse(YamlEditor.remove(text, "t", List.of(key)), "t").tree();
          assertThat(left.properties()).containsExactlyElementsOf(tree.without(key).properties());
        });
  }

  private static ObjectNode mapping(Random random, int depth) {
    ObjectNode tree = Json.object();
    for (int left = random.nextInt(3); left >= 0; left--) {
      String text = Property.text(random, "ab1 :#\"'\n-é{", 8);
      tree.set(
          Property.text(random, "ab.: 1", 4),
          depth > 0 && random.nextBoolean()
              ? mapping(random, depth - 1)
              : Json.tree(Property.oneOf(random, List.of(text, 7, true, List.of(text), Map.of()))));
    }
    return tree;
  }
}
