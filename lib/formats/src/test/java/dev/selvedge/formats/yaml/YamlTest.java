package dev.selvedge.formats.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class YamlTest {
  record App(String name, @Nullable Integer port) {}

  @Test
  void textThatLooksLikeANumberKeepsItsSpelling() {
    JsonNode tree = Yaml.parse("a: 1.10\nb: 007\nc: no\nd: 12", "It").tree();
    assertThat(tree.valueStream().map(JsonNode::asString))
        .containsExactly("1.10", "007", "no", "12");
  }

  @Test
  void aRefusalNamesTheLine() {
    assertThatThrownBy(() -> Yaml.parse("name: a\n\nprot: 1\n", "app.yaml").bind(App.class))
        .hasMessageStartingWith("app.yaml, line 3: 'prot'")
        .hasMessageContaining("'port'?");
    assertThatThrownBy(() -> Yaml.parse("name: a\nname: b\n", "app.yaml").bind(App.class))
        .hasMessageContaining("line 2: 'name' is given twice");
    assertThatThrownBy(() -> Yaml.parse("name:\u00a0a\nport: 1\n", "app.yaml"))
        .hasMessageContaining("non-breaking space");
  }

  @Test
  void bombsAreRefused() {
    StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    for (String bomb : List.of(laughs.toString(), "[".repeat(50_000), "&a [*a]")) {
      assertThatThrownBy(() -> Yaml.parse(bomb, "It"))
          .isInstanceOfSatisfying(
              ToolError.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TOO_LARGE));
    }
  }

  @Test
  void anyTextIsParsedOrClearlyRefused() {
    Property.check(
        3_000,
        random -> {
          try {
            assertThat(
                    Yaml.parse(Property.text(random, "ab: -\n\"'\\[]{}&*!|>#?%😀u1", 25), "It")
                        .tree())
                .isNotNull();
          } catch (ToolError e) {
            assertThat(e.getMessage()).startsWith("It");
          }
        });
  }

  @Test
  void editsChangeOneValueAndKeepEveryComment() {
    String start =
        "# one 😀\n"
            + "a:\n"
            + "    b: 1 # two\n"
            + "    l:\n"
            + "      - x\n"
            + "    # three\n"
            + "c: {d: 2}\n"
            + "e:\n"
            + "f: |\n"
            + "  text\n"
            + "# four\n";
    List<String> paths = List.of("a.b", "a.n", "a.l", "c.d", "c.x.y", "e", "e.z", "f", "g.h");
    Property.check(
        300,
        random -> {
          String text = start;
          for (int edit = 0; edit < 4; edit++) {
            String path = Property.oneOf(random, paths);
            JsonNode value =
                Json.tree(
                    random.nextBoolean()
                        ? (Object) random.nextInt(99)
                        : Property.text(random, "ab :#\"'\n/.1", 8));
            text = YamlEditor.set(text, "It", List.of(path.split("\\.", -1)), value);
            assertThat(Yaml.parse(text, "It").tree().at("/" + path.replace('.', '/')))
                .isEqualTo(value);
          }
          assertThat(text).contains("# one 😀", "# two", "# three", "# four");
        });
  }
}
