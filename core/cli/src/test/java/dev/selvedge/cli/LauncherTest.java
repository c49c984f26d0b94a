package dev.selvedge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LauncherTest {
  @TempDir Path folder;

  @Test
  void theFirstCommandWorksThroughALinkInAPosixLocaleWithAnOlderJavaHome() throws IOException {
    Path link =
        Files.createSymbolicLink(
            Files.createDirectories(folder.resolve("my bin")).resolve("slv"), Launcher.script());
    ProcessBuilder find =
        new Launcher(folder)
            .isolate(
                new ProcessBuilder(
                    link.toString(), "skills", "find", "write a good agent skill", "-o", "text"));
    find.environment().remove("SELVEDGE_JDK");
    find.environment()
        .putAll(
            Map.of(
                "LC_ALL",
                "POSIX",
                "JAVA_HOME",
                folder.toString(),
                "SELVEDGE_HOME",
                folder + "/höme",
                "PATH",
                System.getenv("PATH") + ":" + System.getProperty("java.home") + "/bin"));
    assertThat(Run.of(find, "").success()).contains("write-a-skill", "skills add");
    assertThat(folder.resolve("höme/selvedge.db")).exists();
  }

  /** A limit on the size of files refuses writes as a full disk does, and needs no mount. */
  @Test
  void whereNothingCanBeWrittenSkillsAreStillFoundAndLoaded() {
    Launcher selvedge = new Launcher(folder);
    selvedge.run("skills", "find", "write a good agent skill").success();
    Function<List<String>, Run> full =
        arguments -> {
          ProcessBuilder command = selvedge.command(arguments.toArray(String[]::new));
          command.command().addAll(0, List.of("bash", "-c", "ulimit -f 1 && exec \"$@\"", "bash"));
          return Run.of(command, "");
        };
    assertThat(full.apply(List.of("skills", "find", "write a good agent skill")).success())
        .contains("write-a-skill");
    assertThat(full.apply(List.of("skills", "use", "builtin@write-a-skill")).success())
        .contains("instructions");
    assertThat(full.apply(List.of("skills", "star", "write-a-skill")).err())
        .contains("disk is full");
    assertThat(full.apply(List.of("backup", folder + "/b.zip")).err())
        .contains("Could not write " + folder + "/b.zip");
    selvedge.run("skills", "star", "write-a-skill").success();
  }

  @Test
  void aSkillWhoseAuditOutgrowsTheHeapStopsNoOther() throws IOException {
    for (String name : List.of("huge", "small")) {
      Files.writeString(
          Files.createDirectories(folder.resolve("mine/" + name)).resolve("SKILL.md"),
          "---\nname: " + name + "\ndescription: Knit.\n---\n");
    }
    Files.writeString(folder.resolve("mine/huge/blank.md"), "\n".repeat(30 << 20));
    ProcessBuilder add =
        new Launcher(folder).command("skills", "add", folder + "/mine", "-o", "text");
    add.environment().put("SELVEDGE_JAVA_OPTS", "-Xmx200m");
    assertThat(Run.of(add, "").success()).contains("1 skill added", "huge/SKILL.md", "-Xmx");
  }

  @Test
  void withoutAJdkItSaysHowToGetOne() {
    ProcessBuilder version = new Launcher(folder).command("version");
    version.environment().put("SELVEDGE_JDK", folder.toString());
    Run run = Run.of(version, "");
    assertThat(List.of(run.exit(), run.out())).containsExactly(1, "");
    assertThat(run.err()).contains("no JDK 25", "openjdk-25-jdk-headless", "brew install");
  }

  @Test
  void anAddThatIsKilledLeavesAHomeThatOpensAndResumes() throws Exception {
    int count = 300;
    Random random = new Random(7);
    try (Writer dump = Files.newBufferedWriter(folder.resolve("dump.jsonl"))) {
      for (int i = 0; i < count; i++) {
        String text =
            "---\nname: craft-"
                + i
                + "\ndescription: Make "
                + Property.text(random, "abcdefg  ", 120)
                + " by hand.\n---\n"
                + Property.text(random, "abcdefg \n", 600);
        dump.write(
            Json.compact(
                    Map.of(
                        "source",
                        "acme/s" + i % 3,
                        "commit",
                        "c0ffee",
                        "path",
                        i + "/SKILL.md",
                        "text",
                        text))
                + "\n");
      }
    }
    Launcher selvedge = new Launcher(folder);
    selvedge.run("skills", "list").success();
    try (Core core = Core.start(Environment.isolatedIn(folder))) {
      for (String table : List.of("skill_bundle", "skill")) {
        long before = core.database().number("SELECT count(*) FROM " + table);
        Process add =
            selvedge
                .command("skills", "add", "dump.jsonl")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        while (add.isAlive() && core.database().number("SELECT count(*) FROM " + table) == before) {
          Thread.sleep(2);
        }
        add.destroyForcibly().waitFor();
        assertThat(
                core.database()
                    .list(
                        "SELECT count(*) FROM skill WHERE source <> 'builtin' GROUP BY source",
                        Row::firstNumber))
            .allMatch(skills -> skills == count / 3);
      }
    }
    JsonNode resumed =
        Json.parse(selvedge.run("skills", "add", "dump.jsonl").success(), "The output");
    assertThat(resumed.path("added").asInt() + resumed.path("unchanged").asInt()).isEqualTo(count);
    assertThat(
            Json.parse(selvedge.run("skills", "find", "craft-217").success(), "The output")
                .at("/candidates/0/skill")
                .asString())
        .isEqualTo("craft-217");
  }
}
