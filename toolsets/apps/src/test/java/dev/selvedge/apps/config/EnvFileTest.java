package dev.selvedge.apps.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnvFileTest {
  @TempDir Path folder;

  @Test
  void aValueIsReadHoweverItIsWritten() {
    List<String> forms = List.of("A=%s", "export A = %s # why", "A=\"%s\" # why", "A='%s'");
    Property.check(
        100,
        random -> {
          String value = "x" + Property.text(random, "ab=#$é/", 10);
          String lines =
              "\uFEFF# B=no\n"
                  + forms.get(random.nextInt(forms.size())).formatted(value)
                  + "\nC=\n";
          Path file =
              Files.writeString(
                  folder.resolve(".env"),
                  random.nextBoolean() ? lines : lines.replace("\n", "\r\n"));
          assertThat(EnvFile.read(file)).isEqualTo(Map.of("A", value, "C", ""));
        });
  }

  @Test
  void aStackIsNamedAsComposeNamesItsVolumes() throws IOException {
    Path project = Files.createDirectory(folder.resolve("example.com"));
    String text = "services: {web: {image: a}}";
    Files.writeString(project.resolve("compose.yaml"), text);
    assertThat(AppFile.parse(text, "compose.yaml", project).applications().getFirst().name())
        .isEqualTo("examplecom");
    assertThat(
            AppFile.parse("name: ${N:-blog}-1\n" + text, "compose.yaml", project)
                .applications()
                .getFirst()
                .name())
        .isEqualTo("blog-1");
    assertThatThrownBy(
            () -> AppFile.parse("name: a b\n" + text + "\nx-selvedge: {}", "compose.yaml", project))
        .hasMessageContaining("line 1:");
    Files.writeString(project.resolve(".env"), "COMPOSE_PROJECT_NAME=shop");
    assertThat(AppFile.parse(text, "compose.yaml", project).applications().getFirst().name())
        .isEqualTo("shop");
  }
}
