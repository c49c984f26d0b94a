package dev.selvedge.skills.lock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.audit.Report;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.testkit.Property;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PinTest {
  private static final List<String> PIECES =
      List.of("a", "é", " ", "\t", "\n", "\r\n", "word", "\n\n");

  private static Pin pinOf(String text) {
    SkillFiles files =
        new SkillFiles(List.of(new SkillFiles.File("a.md", false, text.getBytes(UTF_8))));
    VersionInfo info =
        new VersionInfo(
            "a/b",
            "c",
            "c",
            "",
            "c/SKILL.md",
            "1",
            "",
            files.sha256(),
            "",
            false,
            false,
            null,
            List.of(),
            new SourceAddress(Origin.Kind.GIT, "https://git.example/a/b", "v1", null));
    return Pin.of(info.ref(), new SkillVersion(info, files, Report.of(List.of())));
  }

  @Test
  void savingAgainIsNoEditButAChangedLetterIs() {
    Property.check(
        500,
        random -> {
          String text =
              "x"
                  + Stream.generate(() -> Property.oneOf(random, PIECES))
                      .limit(random.nextInt(12))
                      .collect(joining());
          Pin pin = pinOf(text);
          String unix = text.replace("\r\n", "\n");
          String saved =
              Property.oneOf(random, List.of("", "\ufeff"))
                  + Property.oneOf(
                      random,
                      List.of(
                          unix,
                          unix.replace("\n", "\r\n"),
                          unix.replaceAll("(?m)[ \t]+$", ""),
                          unix.stripTrailing(),
                          unix + "\n"));
          assertThat(pin.matches("a.md", saved.getBytes(UTF_8))).isTrue();
          assertThat(
                  pin.matches(
                      "a.md",
                      saved
                          .replace("x", Property.oneOf(random, List.of("y", " x", "x\nx")))
                          .getBytes(UTF_8)))
              .isFalse();
        });
  }

  @Test
  void aLockReadsBackAsItWasWrittenHoweverGitSavesIt(@TempDir Path folder) {
    LockFile lock = new LockFile(folder);
    Property.check(
        20,
        random -> {
          SortedMap<String, Pin> pins =
              new TreeMap<>(Map.of("c", pinOf(Property.oneOf(random, PIECES)), "d", pinOf("d\n")));
          lock.write(pins);
          Files.writeString(
              lock.file(),
              Property.oneOf(random, List.of("", "\ufeff"))
                  + Files.readString(lock.file())
                      .replace("\n", Property.oneOf(random, List.of("\n", "\r\n"))));
          assertThat(lock.read()).isEqualTo(pins);
        });
  }
}
