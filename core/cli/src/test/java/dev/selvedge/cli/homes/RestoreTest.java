package dev.selvedge.cli.homes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest {
  @Test
  void lookingAtANewHomeDoesNotUseItButAddingASkillDoes(@TempDir Path folder) throws IOException {
    Launcher selvedge = new Launcher(folder);
    Path skill = Files.createDirectories(folder.resolve("skills/notes"));
    Files.writeString(
        skill.resolve("SKILL.md"), "---\nname: notes\ndescription: Tidies notes.\n---\n");
    selvedge.run("--profile", "other", "backup", "old.zip").success();

    selvedge.run("doctor").success();
    selvedge.run("restore", "old.zip").success();

    selvedge.run("skills", "add", skill.toString()).success();
    selvedge.run("forget").success();
    assertThat(selvedge.run("restore", "old.zip").exit()).isEqualTo(5);
  }
}
