package dev.selvedge.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Run;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AtomicFileTest {
  @Test
  void aPipeIsWrittenToAndNotReplaced(@TempDir Path folder) throws Exception {
    Path pipe = folder.resolve("pipe");
    Run.of(new ProcessBuilder("mkfifo", pipe.toString()), "").success();
    Process reader = new ProcessBuilder("cat", pipe.toString()).start();
    try {
      AtomicFile.write(pipe, "through");
      assertThat(Files.isRegularFile(pipe)).isFalse();
      assertThat(reader.inputReader().readLine()).isEqualTo("through");
    } finally {
      reader.destroy();
    }
  }

  @Test
  void linksStayLinksEvenWhenTheyDangle(@TempDir Path folder) throws Exception {
    Path inner = Files.createSymbolicLink(folder.resolve("inner"), Path.of("dotfiles/config.json"));
    Path outer = Files.createSymbolicLink(folder.resolve("outer"), Path.of("inner"));
    for (String text : List.of("first", "second")) {
      AtomicFile.write(outer, text);
      assertThat(List.of(inner, outer)).allMatch(Files::isSymbolicLink);
      assertThat(folder.resolve("dotfiles/config.json")).hasContent(text);
    }
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    assertThatThrownBy(() -> AtomicFile.write(loop, "x")).hasMessageContaining("form a loop");
  }

  @Test
  void everyHardLinkSeesTheNewContent(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("one"), "middling");
    Path other = Files.createLink(folder.resolve("other"), file);
    for (String text : List.of("a good deal longer", "short", "")) {
      AtomicFile.write(file, text);
      assertThat(Files.readString(other)).isEqualTo(text);
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("one", "other");
  }

  @Test
  void modeOwnerAndAttributesStay(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("file"), "old");
    if (System.getProperty("user.name").equals("root")) {
      Files.setAttribute(file, "unix:uid", 1234);
      Files.setAttribute(file, "unix:gid", 4321);
    }
    Files.setAttribute(file, "unix:mode", 02754);
    Files.setAttribute(file, "user:origin", "mail".getBytes(UTF_8));
    Map<String, Object> before = Files.readAttributes(file, "unix:mode,uid,gid");

    AtomicFile.write(file, "new");

    assertThat(file).hasContent("new");
    assertThat(Files.readAttributes(file, "unix:mode,uid,gid")).isEqualTo(before);
    assertThat((byte[]) Files.getAttribute(file, "user:origin")).asString().isEqualTo("mail");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-m u:1234:rw file", "-d -m u:1234:rw ."})
  void anAccessListIsNeitherLostNorGained(String change, @TempDir Path folder) throws Exception {
    String setfacl = Checkout.program("setfacl").toString();
    Path file = Files.writeString(folder.resolve("file"), "old");
    Run.of(new ProcessBuilder((setfacl + " " + change).split(" ")).directory(folder.toFile()), "")
        .success();
    ProcessBuilder show = new ProcessBuilder("getfacl", file.toString());
    String before = Run.of(show, "").success();

    AtomicFile.write(file, "new");

    assertThat(file).hasContent("new");
    assertThat(Run.of(show, "").success()).isEqualTo(before);
  }

  @Test
  void aReadOnlyFileIsRefused(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("file"), "old");
    Files.setAttribute(file, "unix:mode", 0444);
    assertThatThrownBy(() -> AtomicFile.write(file, "new")).hasMessageContaining("is read-only");
    assertThat(file).hasContent("old");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void anEditKeepsEncodingMarkAndLineEnds(String charset, @TempDir Path folder) throws Exception {
    Path file =
        Files.write(folder.resolve("file"), "\ufeffa: é\r\n".getBytes(Charset.forName(charset)));
    AtomicFile.rewrite(file, Texts.read(file, 100) + "b: 2\n");
    assertThat(file).hasBinaryContent("\ufeffa: é\r\nb: 2\r\n".getBytes(Charset.forName(charset)));
  }

  @Test
  void onlyTheDraftsOfEndedProcessesAreSwept(@TempDir Path folder) throws Exception {
    Process ended = new ProcessBuilder("true").start();
    ended.waitFor();
    String live = ".draft-" + ProcessHandle.current().parent().orElseThrow().pid() + "-selvedge-1f";
    for (String name :
        List.of(".draft-" + ended.pid() + "-selvedge-1f", live, ".draft-of-my-novel")) {
      Files.writeString(folder.resolve(name), "half");
    }
    AtomicFile.write(folder.resolve("file"), "new");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("file", live, ".draft-of-my-novel");
  }
}
