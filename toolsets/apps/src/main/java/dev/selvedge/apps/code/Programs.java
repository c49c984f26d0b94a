package dev.selvedge.apps.code;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and runs the programs that applications are made with. */
public final class Programs {
  private static final int LINES_SHOWN = 20;

  private Programs() {}

  public static String path(Environment environment) {
    return environment.variable("PATH").orElse("/usr/local/bin:/usr/bin:/bin");
  }

  public static Optional<Path> locate(String program, Environment environment) {
    return locate(program, path(environment), environment.workingFolder());
  }

  /** Finds a program as a shell in {@code folder} would. */
  public static Optional<Path> locate(String program, String searchPath, Path folder) {
    Stream<Path> places =
        program.contains("/")
            ? Stream.of(folder.resolve(program))
            : Pattern.compile(":")
                .splitAsStream(searchPath)
                .map(place -> folder.resolve(place).resolve(program));
    return places.filter(path -> Files.isRegularFile(path) && Files.isExecutable(path)).findFirst();
  }

  public static Subprocess.Result finish(Subprocess program, Duration timeout, Progress progress) {
    try {
      return program.maxOutput(64 << 20).run(timeout, progress);
    } catch (IOException e) {
      throw ToolError.io("run " + program.program(), e);
    }
  }

  /** Its output, or a failure with its last lines. {@code doing} reads like "build it". */
  public static String require(
      String doing, Subprocess program, Duration timeout, Progress progress) {
    return require(doing, program, timeout, progress, UnaryOperator.identity());
  }

  public static String require(
      String doing,
      Subprocess program,
      Duration timeout,
      Progress progress,
      UnaryOperator<String> mask) {
    Subprocess.Result result = finish(program, timeout, progress);
    if (result.succeeded()) {
      return result.text();
    }
    // A Python traceback's last line says all that it has to say.
    String said =
        mask.apply(result.text() + result.errors())
            .replaceAll("(?m)^Traceback \\(most recent call last\\):\\n(?:  .*\\n)+", "");
    List<String> lines =
        said.lines()
            .filter(line -> !line.isBlank() && !line.matches("\\p{XDigit}{64}"))
            .map(line -> Texts.shorten(line, 400))
            .toList();
    throw ToolError.conflict(
        "Could not "
            + doing
            + (result.timedOut() ? " within " + Units.duration(timeout) : "")
            + ":\n"
            + String.join(
                "\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size())));
  }
}
