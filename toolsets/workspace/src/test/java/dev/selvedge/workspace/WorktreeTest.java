package dev.selvedge.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.runtime.Core;
import dev.selvedge.testkit.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorktreeTest extends AtDesk {
  private GitRepository repository;

  @BeforeEach
  void makeARepository() throws IOException {
    repository = new GitRepository(desk.project);
    repository.write("a.txt", "one\n");
    repository.write(".gitignore", "*.local\n");
    repository.write(".worktreeinclude", "env.local\n");
    repository.write("env.local", "brought");
    repository.commit();
  }

  private Path open() {
    return Path.of(
        desk.owner("open_workspace", "root", ".", "worktree", true).path("root").asString());
  }

  private String close() {
    return desk.owner("close_workspace").path("message").asString();
  }

  @Test
  void aCleanOneIsRemovedWithItsBranch() {
    Path root = open();
    assertThat(root.resolve("env.local")).hasContent("brought");
    assertThat(repository.git("status", "--porcelain")).isEmpty();
    assertThat(close()).contains("Removed");
    assertThat(root.getParent()).isEmptyDirectory();
    assertThat(repository.git("branch")).isEqualTo("* main");
    assertThatThrownBy(() -> desk.owner("open_workspace", "root", "~", "worktree", true))
        .hasMessageContaining("repository");
  }

  @Test
  void workIsNeverLostHoweverOldItIs() {
    desk.letCommandsRun();
    Path root = open();
    desk.connection = "talk/2";
    desk.text("read_file", "path", "a.txt");
    desk.text("write_file", "path", "a.txt", "content", "two\n");
    assertThat(desk.run("git diff; git log --oneline; git branch --show-current"))
        .contains("+two", "Change", "selvedge/selvedge-");
    if (desk.hasSandbox()) {
      assertThat(desk.run("echo x > .git")).contains("Read-only");
    }
    desk.connection = "talk";
    assertThat(desk.project.resolve("a.txt")).hasContent("one\n");
    assertThat(desk.owner("worktree_report").path("changes").toString()).contains("M a.txt");
    assertThat(close()).contains("Kept", "1 uncommitted change");

    desk.environment =
        desk.environment.withClock(
            java.time.Clock.offset(desk.environment.clock(), Duration.ofDays(400)));
    desk.restart();
    assertThat(desk.owner("open_workspace", "root", ".").path("root").asString())
        .isEqualTo(root.toString());
    desk.personSays(true);
    desk.text(
        "terminal",
        "command",
        "git -c user.name=T -c user.email=t@example.com commit -qam two && git checkout -q --detach"
            + " HEAD~",
        "unsandboxed",
        true);
    assertThat(close()).contains("1 unpushed commit");

    desk.connection = "another";
    assertThat(open()).isNotEqualTo(root);
    assertThat(desk.owner("worktree_report").path("others").toString()).contains(root.toString());
    close();
    assertThat(root).exists();
  }

  @Test
  void aFileThatGitIgnoresKeepsItWhoeverWroteIt() throws IOException {
    Files.writeString(open().resolve("notes.local"), "work");
    assertThat(close()).contains("notes.local, which git ignores");
  }

  @Test
  void oneThatAnotherSessionUsesStays() {
    Path root = open();
    try (Core first = desk.core) {
      desk.core = desk.start();
      assertThat(open()).isEqualTo(root);
      assertThat(close()).contains("another session");
      assertThat(first.home().folder()).exists();
    }
    open();
    assertThat(close()).contains("Removed");
  }
}
