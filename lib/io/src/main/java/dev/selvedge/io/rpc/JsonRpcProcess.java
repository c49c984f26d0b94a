package dev.selvedge.io.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.process.ProcessTree;
import dev.selvedge.io.process.Subprocess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** A child process with one JSON-RPC message on each line of its standard input and output. */
public final class JsonRpcProcess implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final int MAX_LOG_LINE = 4_000;
  private static final int LOG_LINES = 50;

  /** Called on the threads that read the child. */
  public interface Listener {
    /** A line of its output, which may also be a banner. */
    void line(String line);

    /** No line follows: its output ended, or had a line over the limit. */
    void ended(boolean tooLong);

    /** Counts what it prints on either stream. */
    default void printed(int bytes) {}
  }

  private final Process process;
  private final Deque<String> log = new ArrayDeque<>();

  /** A thread of its own, since a child that does not read would block the caller. */
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("rpc-input").factory());

  public JsonRpcProcess(Subprocess command) throws IOException {
    process = command.start();
  }

  public static ObjectNode message() {
    return Json.object().put("jsonrpc", "2.0");
  }

  /** Starts to read it. {@code maxLine} is in bytes. */
  public void listen(int maxLine, Listener listener) {
    Thread errors =
        Thread.ofPlatform()
            .daemon()
            .name("rpc-errors")
            .start(() -> read(process.getErrorStream(), MAX_LOG_LINE, false, this::log, listener));
    Thread.ofPlatform()
        .daemon()
        .name("rpc-output")
        .start(
            () -> {
              boolean tooLong =
                  read(process.getInputStream(), maxLine, true, listener::line, listener);
              try {
                if (!tooLong) {
                  process.waitFor(GRACE);
                  errors.join(GRACE.dividedBy(4));
                }
              } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
              }
              listener.ended(tooLong);
            });
  }

  /** Never waits. A child that has gone is reported to the listener. */
  public void send(String json) {
    write(
        () -> {
          process.getOutputStream().write((json + "\n").getBytes(UTF_8));
          process.getOutputStream().flush();
        });
  }

  /** Adds a line to {@link #lastLines}, unless it is a stack frame. */
  public synchronized void log(String line) {
    if (line.length() <= MAX_LOG_LINE && !line.startsWith("at ")) {
      log.addLast(line);
    }
    if (log.size() > LOG_LINES) {
      log.removeFirst();
    }
  }

  /** The end of its standard error, in whole lines: a secret that was cut could not be hidden. */
  public synchronized List<String> lastLines() {
    return List.copyOf(log);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Why its output ended, such as "exited with code 1". */
  public String howItEnded() {
    return process.isAlive() ? "closed its output" : "exited with code " + process.exitValue();
  }

  public synchronized void kill() {
    writer.shutdownNow();
    ProcessTree.kill(process);
  }

  /** Asks it to end by closing its input, then by a signal, and then ends all that it started. */
  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    write(() -> process.getOutputStream().close());
    try {
      if (!process.waitFor(GRACE)) {
        ProcessTree.stop(process);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    kill();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private interface Write {
    void run() throws IOException;
  }

  private synchronized void write(Write write) {
    if (!writer.isShutdown()) {
      writer.execute(
          () -> {
            try {
              write.run();
            } catch (IOException _) {
              // It has ended, which the reader reports.
            }
          });
    }
  }

  /** Says whether it stopped at a line over the limit. Unless {@code strict}, it skips those. */
  private static boolean read(
      InputStream stream, int limit, boolean strict, Consumer<String> lines, Listener listener) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    Runnable finish =
        () -> {
          String text = line.size() > limit ? "" : Texts.withoutMark(line.toString(UTF_8)).strip();
          line.reset();
          if (!text.isEmpty()) {
            lines.accept(text);
          }
        };
    try (stream) {
      byte[] buffer = new byte[1 << 14];
      for (int read = stream.read(buffer); read >= 0; read = stream.read(buffer)) {
        listener.printed(read);
        for (int i = 0; i < read; i++) {
          if (buffer[i] == '\n') {
            finish.run();
          } else if (line.size() <= limit) {
            line.write(buffer[i]);
          }
          if (strict && line.size() > limit) {
            return true;
          }
        }
      }
      finish.run();
    } catch (IOException _) {
      // It was killed.
    }
    return false;
  }
}
