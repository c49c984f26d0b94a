package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** How a finished program ended. */
public record Run(int exit, String out, String err) {
  private static final Duration TIMEOUT = Duration.ofMinutes(8);

  /** Runs a program to its end, with {@code input} on its standard input. */
  public static Run of(ProcessBuilder program, String input) {
    try (ExecutorService readers = Executors.newVirtualThreadPerTaskExecutor()) {
      Process process = program.start();
      try {
        Future<byte[]> out = readers.submit(process.getInputStream()::readAllBytes);
        Future<byte[]> err = readers.submit(process.getErrorStream()::readAllBytes);
        try (OutputStream stdin = process.getOutputStream()) {
          stdin.write(input.getBytes(UTF_8));
        }
        if (!process.waitFor(TIMEOUT)) {
          throw new AssertionError(program.command() + " did not end");
        }
        return new Run(
            process.exitValue(), new String(out.get(), UTF_8), new String(err.get(), UTF_8));
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException | ExecutionException | InterruptedException e) {
      throw new AssertionError(program.command() + " could not be run", e);
    }
  }

  /** Standard output, after insisting that the program succeeded. */
  public String success() {
    if (exit != 0) {
      throw new AssertionError("Exit " + exit + "\n" + err + out);
    }
    return out;
  }
}
