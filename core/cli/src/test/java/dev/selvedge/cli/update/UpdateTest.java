package dev.selvedge.cli.update;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.cli.update.UpdateStatus.Method;
import dev.selvedge.cli.update.UpdateStatus.State;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpdateTest {
  @TempDir Path folder;
  private GitRepository origin;
  private Path root;

  @BeforeEach
  void start() throws IOException {
    origin = new GitRepository(folder.resolve("origin"));
    origin.write("a.txt", "one");
    origin.commit();
    root = folder.resolve("my copy");
  }

  private UpdateStatus update(boolean check) {
    return UpdateToolset.update(
        Optional.of(root), Environment.isolatedIn(folder), check, Progress.NONE);
  }

  private void receipt(int format, String method, String commit) throws IOException {
    Files.writeString(
        Files.createDirectories(root).resolve("install.json"),
        Json.compact(
            new InstalledCopy.Receipt(
                format, method, origin.url(), folder.resolve("the prefix").toString(), commit)));
  }

  @Test
  void aCheckoutMovesForwardButNeverOverLocalWork() throws IOException {
    origin.git("clone", "--quiet", origin.url(), root.toString());
    assertThat(update(false).state()).isEqualTo(State.CURRENT);
    origin.write("a.txt", "two");
    origin.write("b.txt", "theirs");
    origin.commit();
    assertThat(update(true).state()).isEqualTo(State.AVAILABLE);
    assertThat(root.resolve("a.txt")).hasContent("one");

    Files.writeString(root.resolve("a.txt"), "mine");
    assertThatThrownBy(() -> update(false)).hasMessageContaining("Commit or stash");
    assertThat(root.resolve("a.txt")).hasContent("mine");
    Files.writeString(root.resolve("a.txt"), "one");
    Files.writeString(root.resolve("b.txt"), "mine");
    assertThatThrownBy(() -> update(false)).hasMessageContaining("in the way");
    assertThat(root.resolve("b.txt")).hasContent("mine");

    Files.delete(root.resolve("b.txt"));
    assertThat(update(false).state()).isEqualTo(State.UPDATED);
    assertThat(root.resolve("a.txt")).hasContent("two");

    GitRepository clone = new GitRepository(root);
    clone.write("c.txt", "mine");
    clone.commit();
    origin.commit();
    assertThatThrownBy(() -> update(false)).hasMessageContaining("commits of its own");
    clone.git("checkout", "--quiet", "--detach");
    assertThat(update(false).message()).contains("follows no remote branch");
  }

  @Test
  void aCopyFromGitRunsItsInstallScriptOnlyWhenTheSourceHasMoved() throws IOException {
    receipt(1, "git", origin.commit());
    Path given = folder.resolve("given");
    Files.writeString(root.resolve("install.sh"), "printf '%s|' \"$@\" > \"$HOME/given\"");
    assertThat(update(false).state()).isEqualTo(State.CURRENT);
    origin.commit();
    assertThat(update(true).state()).isEqualTo(State.AVAILABLE);
    assertThat(given).doesNotExist();
    assertThat(update(false).state()).isEqualTo(State.UPDATED);
    assertThat(given)
        .hasContent("--prefix|" + folder.resolve("the prefix") + "|" + origin.url() + "|");

    receipt(1, "git", null);
    assertThat(update(true).state()).isEqualTo(State.UNKNOWN);
    Files.writeString(root.resolve("install.sh"), "echo 'no space left' >&2; exit 1");
    assertThatThrownBy(() -> update(false)).hasMessageContaining("no space left");
  }

  @Test
  void anyOtherCopyIsToldHow() throws IOException {
    assertThat(update(false).method()).isEqualTo(Method.UNKNOWN);
    receipt(1, "archive", null);
    assertThat(update(false).message()).contains("my copy/install.sh' --prefix '", "ARCHIVE");
    assertThat(
            UpdateToolset.update(
                    Optional.of(root),
                    Environment.isolatedIn(folder).with("SELVEDGE_INSTALLED_BY", "npm"),
                    false,
                    Progress.NONE)
                .method())
        .isEqualTo(Method.NPM);
    receipt(2, "git", null);
    assertThatThrownBy(() -> update(false)).hasMessageContaining("newer install.sh");
  }
}
