package dev.selvedge.skills.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestsTest {
  @TempDir Path home;

  private void write(String path, String text) throws IOException {
    Files.createDirectories(home.resolve(path).getParent());
    Files.writeString(home.resolve(path), text);
  }

  private List<String> stackOf(String folder) {
    return Manifests.read(home.resolve(folder), home).names();
  }

  @Test
  void eachManifestGivesItsLanguageAndLibraries() throws IOException {
    write(
        "a/go.mod",
        "module x\n"
            + "require github.com/gin-gonic/gin v1.9.0\n"
            + "require github.com/spf13/viper v1 // indirect\n");
    write(
        "b/pyproject.toml",
        "\ufeff[project]\r\n"
            + "description = \"Not Flask\"\r\n"
            + "dependencies = [\"Django>=5\", \"pytest-cov\"]\r\n");
    write(
        "c/package.json",
        "{\"description\":\"like"
            + " vue\",\"dependencies\":{\"next\":\"15\",\"@acme/secret-sauce\":\"1\"}}");
    write("d/Shop.Api.csproj", "<PackageReference Include=\"xunit\" />");
    write("e/pom.xml", "<artifactId>spring-boot-starter</artifactId>");
    write("f/Cargo.toml", "# tokio later\n[dependencies]\nserde = \"1\"");

    assertThat(stackOf("a")).containsExactly("go", "gin");
    assertThat(stackOf("b")).containsExactly("python", "django", "pytest");
    assertThat(stackOf("c")).containsExactly("javascript", "nextjs");
    assertThat(stackOf("d")).containsExactly("csharp", "xunit");
    assertThat(stackOf("e")).containsExactly("java", "spring");
    assertThat(stackOf("f")).containsExactly("rust", "serde");
  }

  @Test
  void aRepositoryIsReadWithItsPartsAndAPartByItself() throws IOException {
    write("shop/.git/HEAD", "");
    write("shop/backend/go.mod", "");
    write("shop/backend/internal/orders/parser.go", "");
    write("shop/apps/web/package.json", "{}");
    write("shop/vendor/Gemfile", "");
    write("shop/docs/requirements.txt", "");

    assertThat(stackOf("shop")).containsExactlyInAnyOrder("go", "javascript");
    assertThat(Manifests.read(home.resolve("shop/backend/internal/orders"), home))
        .isEqualTo(new TechStack(List.of("go"), "shop"));
  }

  @Test
  void aFolderThatOnlyHoldsProjectsHasNoStack() throws IOException {
    write("package.json", "{}");
    write("code/one/go.mod", "");

    assertThat(stackOf("")).isEmpty();
    assertThat(stackOf("code")).isEmpty();
    assertThat(stackOf("absent")).isEmpty();
  }

  @Test
  void anyBytesGiveTheLanguageAndOnlyKnownNames() {
    Property.check(
        60,
        random -> {
          write(
              "p/package.json",
              new String(Property.awkwardText(random, 400).getBytes(UTF_8), UTF_8));
          byte[] junk = new byte[random.nextInt(300_000)];
          random.nextBytes(junk);
          Files.write(home.resolve("p/go.mod"), junk);
          assertThat(stackOf("p"))
              .startsWith("go", "javascript")
              .allMatch(Technologies.shipped()::knows);
        });
  }

  @Test
  void goIsALanguageOnlyWhereItIsMeantAsOne() {
    Technologies known = Technologies.shipped();
    int go = TechStack.named(List.of("go")).languages();

    assertThat(
            Stream.of("test my Go service", "write it in go", "a goroutine leaks")
                .map(known::languagesIn))
        .containsOnly(go);
    assertThat(
            Stream.of("go through the list", "Go to the page", "our Go-to-market plan")
                .map(known::languagesIn))
        .containsOnly(0);
    assertThat(known.languagesOfSkill("go-testing", "Write table-driven tests.")).isEqualTo(go);
    assertThat(known.languagesOfSkill("go-to-market", "Plan a launch.")).isZero();
    assertThat(known.languagesOfSkill("linting", "For Python, Rust and Java.")).isZero();
  }
}
