package dev.selvedge.skills.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Resources;
import dev.selvedge.api.ToolError;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  private static final String GITHUB = "https://github.com";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          acme/tools                                          | https://github.com/acme/tools      |      | acme/tools
          acme/tools/skills/pdf@v1                            | https://github.com/acme/tools      | v1   | acme/tools/skills/pdf
          github.com/acme/tools#dev:skills                    | https://github.com/acme/tools      | dev  | acme/tools/skills
          https://github.com/acme/tools.git/                  | https://github.com/acme/tools.git  |      | acme/tools
          https://github.com/acme/tools/blob/main/a%20b/SKILL.md?plain=1 | https://github.com/acme/tools | main | acme/tools/a b
          https://git.example/g/sub/r/-/tree/main/x           | https://git.example/g/sub/r        | main | git.example/g/sub/r/x
          git@github.com:acme/tools.git                       | git@github.com:acme/tools.git      |      | acme/tools
          ssh://git@git.example:2222/team/r.git#a/b           | ssh://git@git.example:2222/team/r.git | a/b | git.example:2222/team/r
          git.example/team/r                                  | https://git.example/team/r         |      | git.example/team/r
          https://me:pw@git.example/team/r                    | https://me:pw@git.example/team/r   |      | git.example/team/r
          """)
  void repositoriesAreUnderstoodInEachUsualSpelling(
      String typed, String url, String ref, String name) {
    GitAddress address = GitAddress.parse(typed, GITHUB).orElseThrow();
    assertThat(Arrays.asList(address.url(), address.ref(), address.name(GITHUB)))
        .containsExactly(url, ref, name);
  }

  @Test
  void noTextBecomesAnOptionOrAnotherTransport() {
    Property.check(
        3_000,
        random -> {
          String typed =
              Property.oneOf(
                      random,
                      List.of("", "-", "ext::", "a/b#", "a/b@", "ssh://", "https://h/a/b/tree/"))
                  + Property.text(random, "ab-/.:#@% =", 12);
          try {
            GitAddress.parse(typed, GITHUB)
                .ifPresent(
                    address -> {
                      assertThat(address.url())
                          .doesNotStartWith("-")
                          .doesNotStartWith("ext::")
                          .doesNotStartWith("ssh://-");
                      assertThat(String.valueOf(address.ref())).doesNotStartWith("-");
                      assertThat(RelativePaths.parts(address.subfolder())).doesNotContain("..");
                    });
          } catch (ToolError e) {
            assertThat(e.code()).isEqualTo(ErrorCode.VALIDATION);
          }
        });
  }

  @Test
  void aCleanPathStaysInsideAnyFolder() {
    Path root = Path.of("/root/folder");
    Property.check(
        3_000,
        random ->
            RelativePaths.clean(Property.text(random, "a./\\:C", 10))
                .ifPresent(
                    path ->
                        assertThat(root.resolve(path).normalize().toString())
                            .startsWith(root + "/")));
  }

  @Test
  void aListReadsTheSameHoweverItIsSaved() {
    Property.check(
        100,
        random -> {
          String separator = Property.oneOf(random, List.of("\t", ",", ";"));
          String quote = random.nextBoolean() ? "\"" : "";
          String text =
              String.join(
                  "\n",
                  random.nextBoolean() ? "Our sources" : "# ours",
                  "",
                  "Note" + separator + "Source" + separator + "REF",
                  "x" + separator + quote + "a/b" + quote + separator + "v1",
                  separator + separator,
                  separator + " c/d#dev  # why");
          assertThat(SourceList.parse(text))
              .containsExactly(
                  new SourceList.Line(4, "a/b", "v1"), new SourceList.Line(6, "c/d#dev", null));
        });
  }

  @Test
  void theShippedListsNameRepositoriesOnce() {
    List<String> all =
        Stream.of("starter.txt", "community.txt")
            .flatMap(list -> SourceList.parse(Resources.text(SourceParser.class, list)).stream())
            .map(SourceList.Line::source)
            .toList();
    assertThat(all)
        .hasSizeGreaterThan(50)
        .doesNotHaveDuplicates()
        .allMatch(
            source -> GitAddress.parse(source, GITHUB).orElseThrow().name(GITHUB).equals(source));
  }
}
