package dev.selvedge.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The real {@code ./selvedge}, with a throwaway {@code $HOME}. */
public final class Launcher {
  private final Path userHome;

  public Launcher(Path userHome) {
    this.userHome = userHome;
  }

  public static Path script() {
    return Checkout.root().resolve("selvedge");
  }

  /** The Selvedge home that the program will use. */
  public Path home() {
    return userHome.resolve(".selvedge");
  }

  public Run run(String... arguments) {
    return Run.of(command(arguments), "");
  }

  public ProcessBuilder command(String... arguments) {
    List<String> command = new ArrayList<>(List.of(script().toString()));
    command.addAll(List.of(arguments));
    return isolate(new ProcessBuilder(command));
  }

  /** Keeps a program, and any Selvedge that it starts, away from the real home. */
  public ProcessBuilder isolate(ProcessBuilder program) {
    Map<String, String> environment = program.environment();
    environment.keySet().removeIf(name -> name.startsWith("SELVEDGE_") || name.startsWith("XDG_"));
    environment.put("HOME", userHome.toString());
    environment.put("SELVEDGE_JDK", System.getProperty("java.home"));
    environment.put("SELVEDGE_AOT", "off");
    // A test's processes end before the optimizing compiler would repay its work.
    environment.put("SELVEDGE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return program.directory(userHome.toFile());
  }

  /** Gives an isolated command the cache and the compiler that users have. */
  public static void tuneAsForUsers(ProcessBuilder program) {
    program.environment().keySet().removeAll(List.of("SELVEDGE_AOT", "SELVEDGE_JAVA_OPTS"));
  }
}
