package dev.selvedge.skills.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.skills.TestHome;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Kills real processes as they install and update, at moments that the seed chooses. */
class KilledInstallTest {
  private static final int FILES = 200;
  @TempDir Path folder;

  /** The process that is killed: a user's folder and a tool. */
  public static void main(String[] arguments) {
    try (TestHome home = new TestHome(Path.of(arguments[0]))) {
      home.call(
          arguments[1],
          arguments[1].equals("install_skills") ? "skills" : "names",
          List.of("knots"));
    }
  }

  @Test
  void aKilledInstallOrUpdateLeavesTheSkillWhollyOldOrWhollyNew() throws IOException {
    Path skills = folder.resolve(".claude/skills");
    AtomicInteger round = new AtomicInteger();
    try (TestHome home = new TestHome(folder)) {
      Property.check(
          6,
          random -> {
            String before = version(home, skills);
            String next = "version " + round.incrementAndGet();
            // Every other version refers to a file outside its folder, and so is laid out
            // differently.
            home.write(
                "src/knots/SKILL.md",
                TestHome.skill("knots", "Ties knots.")
                    + (round.get() % 2 == 0 ? "See ../rope.md" : ""));
            home.write("src/rope.md", "Hemp.");
            for (int i = 0; i < FILES; i++) {
              home.write("src/knots/notes/" + i, next);
            }
            home.add("src");
            for (int i = 0; i < FILES && !before.isEmpty(); i++) {
              home.write(".claude/skills/knots/scripts/" + i + "/__pycache__/a.pyc", "Mine.");
            }

            Path sign =
                skills.resolve(
                    round.get() % 3 == 1 ? ".selvedge-draft" : ".selvedge-draft/plan.json");
            kill(before.isEmpty() ? "install_skills" : "update_skills", sign, random.nextInt(40));

            assertThat(version(home, skills)).isIn(before, next);
            assertThat(skills.resolve(".selvedge-draft")).doesNotExist();
            for (int i = 0; i < FILES && !before.isEmpty(); i++) {
              assertThat(skills.resolve("knots/scripts/" + i + "/__pycache__/a.pyc"))
                  .hasContent("Mine.");
            }
          });
      assertThat(version(home, skills)).isNotEmpty();
    }
  }

  /** What is installed, after checking that the lock file and every file agree on it. */
  private static String version(TestHome home, Path skills) throws IOException {
    JsonNode verified = home.call("verify_skills").path("skills");
    if (verified.isEmpty()) {
      assertThat(skills.resolve("knots")).doesNotExist();
      return "";
    }
    assertThat(verified.at("/0/status").asString()).isEqualTo("intact");
    return Files.readString(skills.resolve("knots/notes/0"));
  }

  private void kill(String tool, Path sign, int millis) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KilledInstallTest.class.getName(),
                folder.toString(),
                tool)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    while (process.isAlive() && !Files.exists(sign)) {
      Thread.sleep(1);
    }
    Thread.sleep(millis);
    assertThat(process.destroyForcibly().waitFor()).isIn(0, 137);
  }
}
