package dev.selvedge.skills.local;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.ProcessTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The end of a command line that the operator wrote, such as a scanner or a benchmark's agent. */
public record ShellRun(int exit, boolean timedOut, String output) {
  private static final int MAX_OUTPUT = 8 << 20;
  private static final Duration PULSE = Duration.ofMillis(200);

  /**
   * Runs it with {@code sh} in a folder. The argument reaches it as {@code $1} and on standard
   * input, never as part of the command's text.
   */
  public static ShellRun of(
      String command,
      String argument,
      Path folder,
      Environment environment,
      Duration limit,
      Progress progress) {
    Path streams = temporaryFolder();
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", command, "sh", argument.replace('\0', ' '))
            .directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment.variables());
    Process process = null;
    try {
      Path output = streams.resolve("out");
      process =
          builder
              .redirectInput(Files.writeString(streams.resolve("in"), argument).toFile())
              .redirectOutput(output.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      for (long start = System.nanoTime(); !process.waitFor(PULSE); ) {
        progress.checkCancelled();
        if (System.nanoTime() - start > limit.toNanos()) {
          return new ShellRun(-1, true, "");
        }
      }
      try (InputStream printed = Files.newInputStream(output)) {
        return new ShellRun(
            process.exitValue(), false, Texts.decode(printed.readNBytes(MAX_OUTPUT)));
      }
    } catch (IOException e) {
      throw ToolError.io("run the command", e);
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } finally {
      if (process != null) {
        ProcessTree.kill(process);
      }
      Folders.delete(streams);
    }
  }

  /** A new folder that only its owner can enter. The caller removes it. */
  public static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("selvedge-");
    } catch (IOException e) {
      throw ToolError.io("make a temporary folder", e);
    }
  }
}
