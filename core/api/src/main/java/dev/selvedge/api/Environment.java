package dev.selvedge.api;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What a process is told by its surroundings. Tests pass their own. */
public record Environment(Map<String, String> variables, Path workingFolder, Clock clock) {
  public Environment {
    variables = Map.copyOf(variables);
  }

  public static Environment ofThisProcess() {
    return new Environment(System.getenv(), Path.of("").toAbsolutePath(), Clock.systemUTC());
  }

  /** Surroundings in which {@code folder} is both the user's home and the working folder. */
  public static Environment isolatedIn(Path folder) {
    return new Environment(
        Map.of("HOME", folder.toString(), "PATH", System.getenv().getOrDefault("PATH", "")),
        folder,
        Clock.systemUTC());
  }

  public Environment with(String name, String value) {
    Map<String, String> changed = new HashMap<>(variables);
    changed.put(name, value);
    return new Environment(changed, workingFolder, clock);
  }

  public Environment withClock(Clock other) {
    return new Environment(variables, workingFolder, other);
  }

  /** A variable's value. One that is set to nothing counts as not set. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
  }

  public Path userHome() {
    return Path.of(variable("HOME").orElseGet(() -> System.getProperty("user.home")));
  }

  /** The script that started this program, for other programs to start it by. */
  public Optional<String> launcher() {
    return variable("SELVEDGE_LAUNCHER")
        .or(() -> Optional.ofNullable(System.getProperty("selvedge.launcher")))
        .map(given -> resolve(given).toString());
  }

  /** The absolute form of a path that a user typed, with {@code ~} expanded. */
  public Path resolve(String typed) {
    try {
      boolean inHome = typed.equals("~") || typed.startsWith("~/");
      return workingFolder.resolve(inHome ? userHome() + typed.substring(1) : typed).normalize();
    } catch (InvalidPathException e) {
      throw new ToolError(
          ErrorCode.VALIDATION, "'" + typed + "' is not a path: " + e.getReason() + ".", e);
    }
  }

  /** Leaves the variables out, since they hold secrets. */
  @Override
  public String toString() {
    return "Environment in " + workingFolder;
  }
}
