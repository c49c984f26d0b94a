package dev.selvedge.skills.local;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The end of a command line that the operator wrote, such as a scanner or a benchmark's agent. */
public record ShellCommandResult(int exit, boolean timedOut, String output) {

  /**
   * Runs it with {@code sh} in a folder. The argument reaches it as {@code $1} and on standard
   * input, never as part of the command's text.
   */
  public static ShellCommandResult of(
      String command,
      String argument,
      Path folder,
      Environment environment,
      Duration limit,
      Progress progress) {
    try {
      Subprocess.Result result =
          Subprocess.of("sh", "-c", command, "sh", argument.replace('\0', ' '))
              .in(folder)
              .variables(environment.variables())
              .input(argument)
              .discardErrors()
              .run(limit, progress);
      return new ShellCommandResult(
          result.exit(), result.timedOut(), Texts.decode(result.output()));
    } catch (IOException e) {
      throw ToolError.io("run the command", e);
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
