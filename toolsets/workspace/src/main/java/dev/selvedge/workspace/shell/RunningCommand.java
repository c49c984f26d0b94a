package dev.selvedge.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.process.ProcessTree;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.workspace.network.HostApprovals;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** A command that was started, with every process that it starts in turn. */
final class RunningCommand {
  /** Precedes the exit code of a command that has ended while processes that it started live on. */
  static final String DETACHED = "selvedge-detached ";

  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration LAST_WORDS = Duration.ofSeconds(2);

  /**
   * How a command was started.
   *
   * @param leadsGroup whether that was through setsid
   * @param hosts empty if it has no proxy
   * @param secrets what to hide in its output
   */
  record Setup(
      String label,
      boolean sandboxed,
      boolean leadsGroup,
      Optional<GitGuard> git,
      Optional<HostApprovals> hosts,
      List<String> secrets) {}

  private final int id;
  private final Process process;
  private final Setup setup;
  private final CommandOutput transcript;
  private final Queue<String> notes = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Integer> detached = new CompletableFuture<>();
  private final Thread reader;
  private final Thread errorReader;
  private final Thread keeper;
  private volatile boolean killed;

  RunningCommand(int id, Process process, Setup setup, Path log) {
    this.id = id;
    this.process = process;
    this.setup = setup;
    this.transcript = new CommandOutput(log, setup.secrets());
    this.reader =
        Thread.ofPlatform()
            .daemon()
            .name("command-output")
            .start(() -> transcript.follow(process.getInputStream()));
    this.errorReader =
        Thread.ofPlatform().daemon().name("command-errors").start(this::followSandbox);
    this.keeper = Thread.ofVirtual().start(this::watch);
  }

  int id() {
    return id;
  }

  String label() {
    return setup.label();
  }

  boolean isSandboxed() {
    return setup.sandboxed();
  }

  boolean isReadOnly() {
    return setup.git().filter(guard -> guard.boundary.writableRoots().isEmpty()).isPresent();
  }

  boolean hasProxy() {
    return setup.hosts().isPresent();
  }

  /** The command's own exit code, if it has ended and left processes that live on. */
  Optional<Integer> detachedWith() {
    return detached.isDone() && isRunning() ? Optional.of(detached.join()) : Optional.empty();
  }

  /** What the model must know besides the output, since the last time. */
  List<String> takeNotes() {
    List<String> taken =
        new ArrayList<>(Stream.generate(notes::poll).takeWhile(Objects::nonNull).toList());
    List<String> refused = setup.hosts().map(HostApprovals::takeRefused).orElse(List.of());
    if (!refused.isEmpty()) {
      taken.add(
          "The user has not allowed the sandbox to reach "
              + Texts.shorten(String.join(", ", refused), 500)
              + ". Do not try it another way. They can list a host in the setting "
              + HostApprovals.ALLOWED.setting().key()
              + ".");
    }
    return taken;
  }

  boolean wasKilled() {
    return killed;
  }

  boolean isRunning() {
    return keeper.isAlive();
  }

  int exitCode() {
    return process.exitValue();
  }

  CommandOutput output() {
    return transcript;
  }

  /** Never waits, since the command may never read. */
  synchronized void send(String input, boolean last) {
    Thread.ofPlatform()
        .daemon()
        .name("command-input")
        .start(
            () -> {
              try {
                OutputStream stream = process.getOutputStream();
                stream.write(input.getBytes(UTF_8));
                stream.flush();
                if (last) {
                  stream.close();
                }
              } catch (IOException _) {
                // The command has ended or closed its input, which its output shows.
              }
            });
  }

  /**
   * Waits until the command has ended or the time is up. Meanwhile it shows the output, and asks
   * for the hosts that commands want; the time that the person takes does not count.
   *
   * @param orDetached whether to stop waiting when only the processes that it started are left
   */
  void await(Duration timeout, boolean orDetached, Call call) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      while (!keeper.join(POLL)
          && !(orDetached && detached.isDone())
          && System.nanoTime() < deadline) {
        call.progress().checkCancelled();
        transcript.newTail().ifPresent(call.progress()::output);
        long asked = System.nanoTime();
        setup.hosts().ifPresent(hosts -> hosts.ask(call));
        deadline += System.nanoTime() - asked;
      }
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
  }

  /** Ends the whole tree, and waits for that even on an interrupted thread. */
  void kill() {
    if (process.isAlive()) {
      killed = true;
      ProcessTree.kill(process);
    }
    boolean interrupted = Thread.interrupted();
    try {
      keeper.join(LAST_WORDS.multipliedBy(3));
    } catch (InterruptedException _) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The sandbox's own messages come apart from the command's. */
  private void followSandbox() {
    try (BufferedReader lines = process.errorReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.matches(DETACHED + "\\d{1,3}")) {
          detached.complete(Integer.valueOf(line.substring(DETACHED.length())));
        } else {
          transcript.add(line + "\n");
        }
      }
    } catch (IOException _) {
      // The command was killed.
    }
  }

  private void watch() {
    try {
      process.waitFor();
      endLeftovers();
      reader.join(LAST_WORDS);
      errorReader.join(LAST_WORDS);
    } catch (IOException | InterruptedException _) {
      // The command itself has ended, and nothing more can be done about its leftovers.
    }
    setup.git().ifPresent(guard -> notes.addAll(guard.end(detached.isDone())));
  }

  /** A process whose parent has gone is no descendant any more, but is still in the group. */
  private void endLeftovers() throws IOException, InterruptedException {
    if (setup.leadsGroup()
        && !setup.sandboxed()
        && Subprocess.of("/bin/sh", "-c", "kill -s KILL -- -" + process.pid() + " 2>&-")
                .start()
                .waitFor()
            == 0
        && !killed) {
      notes.add(
          "Processes that the command left running were killed when it ended. To keep one, run it"
              + " with background, and without & or nohup.");
    }
  }
}
