package dev.selvedge.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Progress;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ShellTest extends AtDesk {
  /** Tells our sleeping commands from those of another run on this machine. */
  private static final String OURS = "." + ProcessHandle.current().pid();

  @Test
  void aCommandWritesOnlyInTheWorkspaceAndSeesNoKeys() throws IOException {
    desk.needSandbox();
    new GitRepository(desk.project).commit();
    desk.write(".git/info/exclude", "vendor\n");
    desk.write("vendor/a/b/.git/config", "");
    desk.write("../.ssh/id", "needle");
    desk.write("../.netrc", "needle");
    desk.write("../.selvedge/note", "needle");
    Path skill =
        desk.write("../.selvedge/skills/cache/" + "b".repeat(16) + "/run.sh", "echo from a skill");
    assertThat(
            desk.run("echo in > in.txt; echo kept > /tmp/t; sh " + skill + "; git status --short"))
        .isEqualTo("from a skill\n?? in.txt");
    assertThat(desk.run("cat /tmp/t ~/.ssh/id ~/.netrc ~/.selvedge/note"))
        .contains("kept")
        .doesNotContain("needle");
    for (String path :
        List.of(
            "../out.txt",
            ".git/hooks/pre-commit",
            "vendor/a/b/.git/config",
            skill.toString(),
            "~/.selvedge/config.yaml")) {
      assertThat(desk.run("echo x > " + path))
          .contains("Read-only file system", "Exit code 1", "unsandboxed");
    }
    desk.owner("open_workspace", "root", ".", "sandbox", "read-only");
    assertThat(desk.run("cat in.txt; rm in.txt"))
        .startsWith("in\n")
        .contains("Read-only", "plan mode")
        .doesNotContain("hooks");
    assertThat(desk.refusal("write_file", "path", "a", "content", "x")).contains("read-only");
  }

  @Test
  void whatIsHiddenInsideTheWorkspaceCannotBeMovedIntoView() throws IOException {
    desk.needSandbox();
    Path token = desk.write("../.config/gh/hosts.yml", "needle");
    desk.owner("open_workspace", "root", "~");
    assertThat(desk.run("mv .config moved; cat .config/gh/* moved/gh/*; touch made"))
        .doesNotContain("needle");
    assertThat(token).exists();
    assertThat(desk.home.resolve("made")).exists();
  }

  @Test
  void theSandboxIsLeftOnlyWithConsent() {
    desk.needSandbox();
    String command = "touch ../outside && echo reached";
    assertThat(desk.run(command)).contains("Read-only");
    assertThat(desk.refusal("terminal", "command", command, "unsandboxed", true))
        .contains("nobody can be asked", "--yes");
    desk.personSays(false);
    assertThat(desk.refusal("terminal", "command", command, "unsandboxed", true))
        .contains("declined", "--yes");
    desk.personSays(true);
    assertThat(desk.text("terminal", "command", command, "unsandboxed", true)).isEqualTo("reached");
    assertThat(desk.questions).hasSize(2).allMatch(question -> question.endsWith("\n" + command));
  }

  @Test
  void aJobLeftBehindLivesInTheSandboxAndOutsideTheModelIsTold() throws Exception {
    desk.needSandbox();
    assertThat(
            desk.run(
                "nohup sh -c 'until [ -e go ]; do sleep 0.1; done; echo late; touch done' 2>&1 &"
                    + " echo started"))
        .contains("started", "Exit code 0", "goes on running as process 1");
    desk.run("touch go");
    assertThat(desk.text("process", "action", "wait", "process_id", 1)).contains("late");
    assertThat(desk.project.resolve("done")).exists();

    String seconds = "86415" + OURS;
    desk.run("setsid sleep " + seconds + " >/dev/null 2>&1 &");
    assertThat(sleepers(seconds)).isOne();
    desk.owner("close_workspace");
    Servers.eventually(() -> sleepers(seconds), count -> count == 0);

    desk.personSays(true);
    assertThat(
            desk.text(
                "terminal",
                "command",
                "nohup sleep " + seconds + " & echo started",
                "unsandboxed",
                true))
        .contains("started", "were killed", "background");
  }

  @Test
  void outputIsShownAsItComesAndReachesTheModelAfterCancelling() {
    desk.letCommandsRun();
    List<String> tails = new CopyOnWriteArrayList<>();
    desk.progress =
        new Progress() {
          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public void output(String tail) {
            tails.add(tail);
          }

          @Override
          public boolean isCancelled() {
            return !tails.isEmpty();
          }
        };
    assertThat(desk.refusal("terminal", "command", "echo step one password=hunter22; sleep 60"))
        .contains("cancelled", "step one")
        .doesNotContain("hunter22");
    assertThat(tails).containsExactly("step one password=[redacted]");
  }

  @Test
  void theLinesThatNameAFailureAreKeptFromLongOutput() {
    desk.letCommandsRun();
    Result result =
        desk.model(
            "terminal",
            "command",
            "echo 0 errors; echo 'a.c:3: error: no such type'; seq 50000; exit 1");
    assertThat(result.structured().path("failure").toString())
        .isEqualTo("[\"a.c:3: error: no such type\"]");
    assertThat(result.text()).contains("no such type").endsWith("50000\n[Exit code 1.]");
  }

  @Test
  void aBrokenSandboxIsNeverPassedOverSilently() throws IOException {
    assertThat(desk.owner("doctor").toString())
        .contains(desk.hasSandbox() ? "bubblewrap confines" : "asks before every command");
    desk.write("../bin/bwrap", "#!/bin/sh\necho no namespaces; exit 1\n")
        .toFile()
        .setExecutable(true);
    desk.set("PATH", desk.home + "/bin:/usr/bin:/bin");
    assertThat(desk.refusal("terminal", "command", "touch x")).contains("no namespaces", "--yes");
    desk.refusal("execute_code", "code", "touch x", "language", "bash");
    assertThat(desk.project).isEmptyDirectory();
    assertThat(desk.owner("open_workspace", "root", ".").path("note").asString())
        .contains("asked before each");
    assertThat(desk.owner("doctor").toString()).contains("no namespaces");
  }

  @Test
  void theUsersListsAllowAndBlock() throws IOException {
    desk.write(
        "../.selvedge/config.yaml",
        "terminal:\n"
            + "  sandbox: off\n"
            + "security:\n"
            + "  allowed_commands: [echo ok]\n"
            + "  blocked_commands:\n"
            + "    - rm -rf\n");
    assertThat(desk.run("echo ok 'a; b'")).isEqualTo("ok a; b");
    for (String command :
        List.of(
            "echo okay",
            "echo ok; id",
            "echo ok $(id)",
            "echo ok \"`id`\"",
            "echo ok > x",
            "echo ok \nid",
            "echo ok & id")) {
      assertThat(desk.refusal("terminal", "command", command)).contains("consent");
    }
    desk.personSays(true);
    assertThat(desk.refusal("terminal", "command", "RM   -rf x")).contains("blocked_commands");
  }

  @Test
  void keysReachNoChild() {
    desk.environment =
        desk.environment
            .with("OPENAI_API_KEY", "k1")
            .with("ODD_NAME", "k2")
            .with("SELVEDGE_SECRET_X", "k3")
            .with("WANTED", "yes");
    desk.set("SELVEDGE_TERMINAL_ENV_PASSTHROUGH", "WANTED, OPENAI_API_KEY, SELVEDGE_SECRET_X");
    desk.personSays(true);
    for (boolean outside : List.of(false, true)) {
      assertThat(desk.text("terminal", "command", "env", "unsandboxed", outside))
          .contains("WANTED=yes")
          .doesNotContain("OPENAI", "ODD_NAME", "SELVEDGE_");
    }
  }

  @Test
  void longOutputKeepsItsEndAndSaysWhereTheRestIs() {
    desk.letCommandsRun();
    String shown = desk.run("seq 200000; exit 3");
    assertThat(shown).endsWith("\n200000\n[Exit code 3.]").hasSizeLessThan(31_000);
    String log = shown.lines().findFirst().orElseThrow().replaceAll(".* in |]", "");
    assertThat(desk.text("read_file", "path", log, "limit", 1)).startsWith("1\t1\n");
    assertThat(desk.run("head -c 99999 /dev/zero | tr '\\0' x"))
        .startsWith("[Only the end")
        .hasSizeBetween(29_000, 31_000);
    assertThat(
            desk.text(
                "execute_code", "language", "perl", "code", "print 6 * 7, ' password=hunter22'"))
        .isEqualTo("42 password=[redacted]");
  }

  @Test
  void cancellingOrInterruptingEndsTheWholeTree() throws Exception {
    desk.personSays(true);
    Thread caller = Thread.currentThread();
    for (boolean outside : List.of(false, true)) {
      String seconds = (outside ? "86411" : "86412") + OURS;
      desk.progress =
          new Progress() {
            @Override
            public void report(String stage, long done, long total) {}

            @Override
            public boolean isCancelled() {
              boolean started = sleepers(seconds) == 2;
              if (started && outside) {
                caller.interrupt();
              }
              return started && !outside;
            }
          };
      assertThat(
              desk.refusal(
                  "terminal",
                  "command",
                  "(sleep " + seconds + " &); sleep " + seconds + "; true",
                  "unsandboxed",
                  outside))
          .contains("cancelled");
      assertThat(Thread.interrupted()).isEqualTo(outside);
      Servers.eventually(() -> sleepers(seconds), count -> count == 0);
    }
    desk.progress = Progress.NONE;
    assertThat(desk.text("terminal", "command", "sleep 86413", "timeout", 1))
        .contains("time was up");
  }

  @Test
  void backgroundCommandsOutliveTheirCallerButNotTheWorkspace() throws Exception {
    desk.letCommandsRun();
    FutureTask<Integer> start =
        new FutureTask<>(
            () ->
                desk.model("terminal", "command", "read name; echo hello $name", "background", true)
                    .structured()
                    .path("process_id")
                    .asInt());
    Thread.ofPlatform().start(start).join();
    desk.text("terminal", "command", "sleep 86414" + OURS, "background", true);
    assertThat(desk.text("process", "action", "list"))
        .contains("1 running: read name", "2 running");
    assertThat(
            desk.text("process", "action", "write", "process_id", start.get(), "data", "you\n")
                + desk.text("process", "action", "wait", "process_id", start.get()))
        .containsOnlyOnce("hello you")
        .endsWith("[Exit code 0.]");
    desk.connection = "other";
    desk.refusal("process", "action", "kill", "process_id", 2);
    desk.connection = "talk";
    assertThat(desk.owner("close_workspace").path("message").asString())
        .isEqualTo("Ended 1 background command.");
    Servers.eventually(() -> sleepers("86414" + OURS), count -> count == 0);
    assertThat(desk.home.resolve(".selvedge/workspace/tmp")).isEmptyDirectory();
  }

  private static long sleepers(String seconds) {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").endsWith("/sleep " + seconds))
        .count();
  }
}
