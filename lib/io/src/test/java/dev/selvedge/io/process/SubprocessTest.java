package dev.selvedge.io.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SubprocessTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  /** Holds a pipe open from a grandchild, so that the pipe's end shows that the tree has gone. */
  private static final String TREE = "{ touch started; sleep 300; } > pipe & wait";

  @TempDir Path folder;

  private Subprocess shell(String script) {
    return Subprocess.of("/bin/sh", "-c", script).in(folder).variable("PATH", "/usr/bin:/bin");
  }

  private Progress cancelledOnceStarted() {
    return new Progress() {
      @Override
      public void report(String stage, long done, long total) {}

      @Override
      public boolean isCancelled() {
        return Files.exists(folder.resolve("started"));
      }
    };
  }

  private void assertCancelledWithItsTree(ThrowingCallable work) throws Exception {
    shell("mkfifo pipe").run(LONG, Progress.NONE);
    Process reader = shell("exec cat pipe").start();
    try {
      assertThatThrownBy(work)
          .isInstanceOfSatisfying(
              ToolError.class, error -> assertThat(error.code()).isEqualTo(ErrorCode.CANCELLED));
      assertThat(reader.waitFor(Duration.ofSeconds(20))).isTrue();
    } finally {
      ProcessTree.kill(reader);
    }
  }

  @Test
  void onlyTheGivenVariablesReachIt() throws IOException {
    assertThat(Subprocess.of("/usr/bin/env").variable("A", "b c").run(LONG, Progress.NONE).text())
        .isEqualTo("A=b c\n");
  }

  @Test
  void inputAndOutputBeyondAPipesSizeDoNotBlock() throws IOException {
    String input = "x".repeat(1 << 20);
    Subprocess.Result result =
        shell("cat; echo bad >&2; exit 3").input(input).run(LONG, Progress.NONE);

    assertThat(result.text()).isEqualTo(input);
    assertThat(result.errors()).isEqualTo("bad\n");
    assertThat(result.exit()).isEqualTo(3);
    assertThat(result.truncated()).isFalse();
  }

  @Test
  void outputOverTheLimitIsDroppedAndReported() throws IOException {
    Subprocess.Result result =
        shell("head -c 1000000 /dev/zero").maxOutput(10).run(LONG, Progress.NONE);

    assertThat(result.output()).hasSize(10);
    assertThat(result.truncated()).isTrue();
    assertThat(result.succeeded()).isTrue();
  }

  @Test
  void aTimeoutLetsItClearUp() throws IOException {
    Subprocess.Result result =
        shell("trap ': > cleared; exit' TERM; sleep 300 & wait")
            .run(Duration.ofSeconds(1), Progress.NONE);

    assertThat(result.timedOut()).isTrue();
    assertThat(result.succeeded()).isFalse();
    assertThat(folder.resolve("cleared")).exists();
  }

  @Test
  void cancellingEndsEvenATreeThatIgnoresTheRequest() throws Exception {
    assertCancelledWithItsTree(
        () -> shell("trap '' TERM; " + TREE).run(LONG, cancelledOnceStarted()));
  }

  @Test
  void aMissingProgramIsAnIoFailure() {
    assertThatThrownBy(
            () -> Subprocess.of(folder.resolve("none").toString()).run(LONG, Progress.NONE))
        .isInstanceOf(IOException.class);
  }

  private Git offline(Progress progress) {
    return Git.offline(
        _ -> Optional.of(Path.of("git")),
        Environment.isolatedIn(folder).variables(),
        folder,
        progress);
  }

  @Test
  void gitCanBeCancelled() throws Exception {
    assertCancelledWithItsTree(
        () -> offline(cancelledOnceStarted()).ask("-c", "alias.slow=!" + TREE, "slow"));
  }

  @Test
  void gitRunsNoHookAndOfflineReachesNoRemote() throws IOException {
    Git online =
        new Git(Environment.isolatedIn(folder).with("GIT_DIR", "elsewhere"), Progress.NONE)
            .in(folder);
    online.run("init", "--quiet");
    Path hook = Files.createDirectories(folder.resolve(".git/hooks")).resolve("pre-commit");
    Files.setPosixFilePermissions(
        Files.writeString(hook, "#!/bin/sh\nexit 1\n"),
        PosixFilePermissions.fromString("rwx------"));

    for (Git git : List.of(online, offline(Progress.NONE))) {
      git.require(
          "commit",
          "-c",
          "user.name=A",
          "-c",
          "user.email=a@example.com",
          "commit",
          "--allow-empty",
          "-m",
          "One");
    }
    assertThat(online.run("ls-remote", folder.toString())).contains("HEAD");
    assertThatThrownBy(() -> offline(Progress.NONE).require("list", "ls-remote", folder.toString()))
        .hasMessageContaining("not allowed");
  }
}
