package dev.selvedge.sources.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestTest {
  private static Manifest read(String text) {
    return Manifest.read(text.getBytes(UTF_8), "folder");
  }

  static Stream<Arguments> spellings() {
    return Stream.of(
        Arguments.of("description: \"Say \\\"hi\\\"\\u0021\"", "Say \"hi\"!"),
        Arguments.of("description: 'It''s fine'", "It's fine"),
        Arguments.of("description: |-\n  One\n  ---\n  Two", "One\n---\nTwo"),
        Arguments.of("description:\n  Starts below\n  and goes on", "Starts below and goes on"),
        Arguments.of("description: Use when: a\n  or when: b", "Use when: a or when: b"),
        Arguments.of(
            "description: Wrapped by an editor\nwith no indent\nlicense: MIT",
            "Wrapped by an editor with no indent"),
        Arguments.of("description: Closes issue #12 in #ops", "Closes issue #12 in #ops"),
        Arguments.of("description: Real text # a real comment", "Real text"),
        Arguments.of("description: \"Quoted\" and then more", "\"Quoted\" and then more"),
        Arguments.of("description: \"Has \"inner\" quotes\"", "Has \"inner\" quotes"),
        Arguments.of("description: [Beta] Tidy tables", "[Beta] Tidy tables"),
        Arguments.of("description: `jq` recipes", "`jq` recipes"),
        Arguments.of("description: *Bold* start", "*Bold* start"),
        Arguments.of("description:No space", "No space"),
        Arguments.of("Description: Capital key", "Capital key"),
        Arguments.of("description:\n  - First\n  - Second", "First Second"),
        Arguments.of("x: &text Shared\ndescription: *text", "Shared"),
        Arguments.of("description: Tabs below\nmetadata:\n\tauthor: a", "Tabs below"),
        Arguments.of("metadata:\n  description: inner\ndescription: Outer", "Outer"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void descriptionsAreReadAsTheirAuthorsMeantThem(String lines, String description) {
    Manifest manifest = read("---\nname: demo\n" + lines + "\n---\nBody\n");
    assertThat(manifest)
        .extracting(Manifest::name, Manifest::description, Manifest::body)
        .containsExactly("demo", description, "Body\n");
  }

  @Test
  void savingHabitsChangeNothing() {
    Property.check(
        300,
        random -> {
          String above =
              Property.oneOf(random, List.of("", "\n\n", "# A title\n\n", "<!-- a\n---\nb -->\n"));
          String fence = Property.oneOf(random, List.of("---", "--- ", "----"));
          String description = "x" + Property.text(random, "ab :#'\"é翻[{", 30) + "x";
          String header =
              random.nextBoolean()
                  ? "name: 1.10\n\ndescription: " + Json.compact(description)
                  : "{name: 1.10, description: " + Json.compact(description) + "}";
          String text =
              (above + fence + "\n" + header + "\n" + fence + "\nBody")
                  .replace("\n", Property.oneOf(random, List.of("\n", "\r\n", "\r")));
          Manifest manifest =
              Manifest.read(
                  ("\ufeff" + text)
                      .getBytes(
                          Charset.forName(
                              Property.oneOf(random, List.of("UTF-8", "UTF-16LE", "UTF-16BE")))),
                  "folder");
          assertThat(manifest)
              .extracting(Manifest::name, Manifest::description, Manifest::body)
              .containsExactly("1.10", description, "Body");
        });
  }

  @Test
  void anyHeaderIsReadOrRefusedWithAReason() {
    Property.check(
        2_000,
        random -> {
          try {
            assertThat(
                    read(
                        "---\nname:"
                            + Property.awkwardText(random, 12)
                            + "\ndescription:"
                            + Property.awkwardText(random, 30)
                            + "\n---\n"))
                .satisfies(
                    manifest ->
                        assertThat(manifest.name()).isNotBlank().doesNotContain("\n", "\033"));
          } catch (ToolError e) {
            assertThat(e.getMessage()).contains("frontmatter");
          }
        });
  }

  @Test
  void whatIsAmbiguousOrMissingIsRefused() {
    assertThatThrownBy(() -> read("---\nname: a\nname: b\ndescription: c\n---\n"))
        .hasMessageContaining("'name' twice");
    assertThatThrownBy(() -> read("---\nname: a\n---\nBody"))
        .hasMessageContaining("no description");
    assertThatThrownBy(() -> read("")).hasMessageContaining("no frontmatter");
    assertThatThrownBy(() -> read("x".repeat(Manifest.MAX_BYTES + 1)))
        .hasMessageContaining("limit of 2 MiB");
  }
}
