package dev.selvedge.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.process.ProcessTree;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A command that was started, with every process that it starts in turn. */
final class RunningCommand {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration LAST_WORDS = Duration.ofSeconds(2);

  private final int id;
  private final String label;
  private final Process process;
  private final boolean sandboxed;
  private final boolean leadsGroup;
  private final CommandOutput transcript;
  private final Thread reader;
  private final Thread keeper;
  private volatile boolean killed;

  /** {@code leadsGroup} says that the process was started through setsid. */
  RunningCommand(
      int id, String label, Process process, boolean sandboxed, boolean leadsGroup, Path log) {
    this.id = id;
    this.label = label;
    this.process = process;
    this.sandboxed = sandboxed;
    this.leadsGroup = leadsGroup;
    this.transcript = new CommandOutput(log);
    this.reader =
        Thread.ofPlatform()
            .daemon()
            .name("command-output")
            .start(() -> transcript.follow(process.getInputStream()));
    this.keeper = Thread.ofVirtual().start(this::clearUpAfterwards);
  }

  int id() {
    return id;
  }

  String label() {
    return label;
  }

  boolean isSandboxed() {
    return sandboxed;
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

  String newOutput(List<String> secrets) {
    return transcript.take(secrets);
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

  /** Waits until the command has ended, which it returns, or the time is up. */
  boolean await(Duration timeout, Progress progress) {
    long start = System.nanoTime();
    try {
      while (!keeper.join(POLL)) {
        progress.checkCancelled();
        if (System.nanoTime() - start >= timeout.toNanos()) {
          return false;
        }
      }
      return true;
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

  /** A process whose parent has gone is no descendant any more, but is still in the group. */
  private void clearUpAfterwards() {
    try {
      process.waitFor();
      if (leadsGroup) {
        Subprocess.of("/bin/sh", "-c", "kill -s KILL -- -" + process.pid() + " 2>&-")
            .start()
            .waitFor();
      }
      reader.join(LAST_WORDS);
    } catch (IOException | InterruptedException _) {
      // The command itself has ended, and nothing more can be done about its leftovers.
    }
  }
}
