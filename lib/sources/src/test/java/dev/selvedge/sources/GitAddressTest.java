package dev.selvedge.sources;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitAddressTest {
  private static final String GITHUB = "https://github.com";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          acme/kit | https://github.com/acme/kit | | acme/kit
          github:acme/kit/tools/pdf@v2 | https://github.com/acme/kit | v2 | acme/kit/tools/pdf
          https://github.com/acme/kit/blob/main/my%20pdf/SKILL.md?plain=1 | https://github.com/acme/kit | main | acme/kit/my pdf
          https://lab.example/a/b/c/-/tree/dev/x | https://lab.example/a/b/c | dev | lab.example/a/b/c/x
          git.example/acme/kit/src/branch/main/x | https://git.example/acme/kit | main | git.example/acme/kit/x
          git@github.com:acme/kit.git#v1:x | git@github.com:acme/kit.git | v1 | acme/kit/x
          git+https://me:pw@git.example/kit.git/ | https://me:pw@git.example/kit.git | | git.example/kit
          file:///srv/private/kit.git | file:///srv/private/kit.git | | local/kit
          """)
  void eachWayOfWritingARepositoryIsRead(String typed, String url, String ref, String name) {
    GitAddress address = GitAddress.parse(typed, GITHUB).orElseThrow();
    assertThat(address.url()).isEqualTo(url);
    assertThat(address.ref()).isEqualTo(ref);
    assertThat(address.name(GITHUB)).isEqualTo(name);
  }

  @Test
  void aPagesRefAndFolderAreToldApartOnEveryForge() {
    List<String> forms =
        List.of(
            "/tree/%s/%s",
            "/blob/%s/%s/SKILL.md#L3",
            "/-/tree/%s/%s?ref_type=heads",
            "/src/branch/%s/%s",
            "/raw/tag/%s/%s/");
    List<String> parts = List.of("main", "v1.2", "T-1", "skills", "x", "tree", "issues");
    Property.check(
        500,
        random -> {
          Supplier<String> path =
              () ->
                  Stream.generate(() -> Property.oneOf(random, parts))
                      .limit(1 + random.nextInt(3))
                      .collect(joining("/"));
          String ref = path.get();
          String folder = path.get();
          String url =
              "https://git.example/a/b"
                  + Property.oneOf(random, forms)
                      .formatted(random.nextBoolean() ? ref : ref.replace("/", "%2F"), folder);
          assertThat(RepositoryPage.parse(url).orElseThrow().address(Set.of(ref, "other")))
              .isEqualTo(new GitAddress("https://git.example/a/b", ref, folder));
        });
  }

  @Test
  void nothingThatIsReadCanPassForAnOptionOfGitOrLeaveTheRepository() {
    List<String> pieces =
        List.of(
            "-",
            "--upload-pack=x",
            "a/b",
            "ext::",
            "https://",
            "h.example",
            "/",
            "..",
            "#",
            ":",
            "@",
            " ",
            "/tree/");
    Property.check(
        3_000,
        random -> {
          StringBuilder typed = new StringBuilder();
          for (int left = random.nextInt(7); left >= 0; left--) {
            typed.append(Property.oneOf(random, pieces));
          }
          Optional<GitAddress> read;
          try {
            read = GitAddress.parse(typed.toString(), GITHUB);
          } catch (ToolError refusal) {
            assertThat(refusal).hasMessageContaining(" is no ");
            return;
          }
          read.ifPresent(
              address -> {
                assertThat(address.url()).doesNotStartWith("-").doesNotStartWith("ext::");
                assertThat(String.valueOf(address.ref())).doesNotStartWith("-");
                assertThat(RelativePaths.parts(address.subfolder())).doesNotContain("..");
              });
        });
  }
}
