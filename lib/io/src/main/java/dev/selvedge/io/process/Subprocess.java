package dev.selvedge.io.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A program to start. It inherits no environment variable, so that each caller decides which
 * secrets it may see. {@link #run} sees it through; {@link #start} leaves that to the caller.
 */
public final class Subprocess {
  private static final Duration POLL = Duration.ofMillis(100);

  /** How many polls to wait for the end of output, which a process left behind may hold open. */
  private static final int POLLS_FOR_OUTPUT = 20;

  /** How a program ended. {@code truncated} says that it printed more output than was kept. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  public record Result(
      int exit, boolean timedOut, boolean truncated, byte[] output, String errors) {
    public boolean succeeded() {
      return exit == 0;
    }

    public String text() {
      return new String(output, UTF_8);
    }
  }

  private final ProcessBuilder builder;
  private String input = "";
  private int maxOutput = 8 << 20;

  private Subprocess(List<String> command) {
    builder = new ProcessBuilder(new ArrayList<>(command));
    builder.environment().clear();
  }

  public static Subprocess of(List<String> command) {
    return new Subprocess(command);
  }

  public static Subprocess of(String... command) {
    return new Subprocess(List.of(command));
  }

  public String program() {
    return builder.command().getFirst();
  }

  public Subprocess arguments(List<String> more) {
    builder.command().addAll(more);
    return this;
  }

  /** Throws {@link IllegalArgumentException} for a NUL character, or a name with '='. */
  public Subprocess variables(Map<String, String> more) {
    builder.environment().putAll(more);
    return this;
  }

  public Subprocess variable(String name, String value) {
    return variables(Map.of(name, value));
  }

  public Subprocess in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Subprocess mergeErrors() {
    builder.redirectErrorStream(true);
    return this;
  }

  public Subprocess discardErrors() {
    builder.redirectError(Redirect.DISCARD);
    return this;
  }

  public Subprocess discardOutput() {
    builder.redirectOutput(Redirect.DISCARD);
    return discardErrors();
  }

  /** Appends its output and its errors to a file. */
  public Subprocess logTo(Path file) {
    builder.redirectOutput(Redirect.appendTo(file.toFile()));
    return mergeErrors();
  }

  /** Gives it this process's own standard streams, as an editor needs. */
  public Subprocess onTerminal() {
    builder.inheritIO();
    return this;
  }

  /** What {@link #run} writes to its input before closing that. */
  public Subprocess input(String text) {
    input = text;
    return this;
  }

  /** How many bytes {@link #run} keeps of each stream; 8 MiB unless set. The rest is dropped. */
  public Subprocess maxOutput(int bytes) {
    maxOutput = bytes;
    return this;
  }

  /** The caller serves its streams, and ends it with {@link ProcessTree}. */
  public Process start() throws IOException {
    return builder.start();
  }

  /**
   * Runs it to its end. A timeout, cancellation or interrupt ends it with all that it started; the
   * first gives exit code -1, and the others throw a {@code ToolError} of code {@code CANCELLED}.
   *
   * @throws IOException if it cannot be started
   */
  public Result run(Duration timeout, Progress progress) throws IOException {
    progress.checkCancelled();
    Process process = start();
    try {
      Thread.ofPlatform().daemon().name("subprocess-input").start(() -> feed(process));
      Capture output = new Capture(process.getInputStream(), maxOutput);
      Capture errors = new Capture(process.getErrorStream(), maxOutput);
      for (long start = System.nanoTime(); !process.waitFor(POLL); ) {
        progress.checkCancelled();
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
          return new Result(-1, true, false, new byte[0], "");
        }
      }
      byte[] printed = output.finish();
      return new Result(
          process.exitValue(),
          false,
          output.truncated,
          printed,
          new String(errors.finish(), UTF_8));
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } finally {
      if (process.isAlive()) {
        ProcessTree.stop(process);
      }
    }
  }

  private void feed(Process process) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException _) {
      // It ended or closed its input without reading it all, which it is free to do.
    }
  }

  /** Reads a stream to its end, since a program blocks once nobody does. */
  private static final class Capture {
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final Thread reader;
    private volatile boolean truncated;

    Capture(InputStream stream, int limit) {
      reader =
          Thread.ofPlatform().daemon().name("subprocess-output").start(() -> read(stream, limit));
    }

    private void read(InputStream stream, int limit) {
      try (stream) {
        byte[] buffer = new byte[1 << 16];
        for (int read = stream.read(buffer); read >= 0; read = stream.read(buffer)) {
          int room = limit - kept.size();
          kept.write(buffer, 0, Math.min(read, room));
          if (read > room) {
            truncated = true;
          }
        }
      } catch (IOException _) {
        truncated = true;
      }
    }

    byte[] finish() throws InterruptedException {
      for (int polls = 0; polls < POLLS_FOR_OUTPUT && reader.isAlive(); polls++) {
        reader.join(POLL);
      }
      return kept.toByteArray();
    }
  }
}
