package dev.selvedge.skills.setup;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ShellQuoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a host starts this Selvedge.
 *
 * @param program in a user's own files an absolute path, since a host started from a desktop has a
 *     bare PATH
 * @param variables what the server needs to find the same home and JDK as this process
 * @param inherited the variables to ask for, from a host that withholds the rest
 * @param home the home that the server will use
 */
record LaunchCommand(
    String program, SortedMap<String, String> variables, List<String> inherited, Path home) {
  static final List<String> SERVE = List.of("mcp");
  private static final String HOOK = " hook prompt";
  private static final String USUAL_HOME = "~/.selvedge";
  private static final List<String> INHERITED =
      List.of(
          "JAVA_HOME",
          "CONDA_PREFIX",
          "HTTP_PROXY",
          "HTTPS_PROXY",
          "NO_PROXY",
          "http_proxy",
          "https_proxy",
          "no_proxy",
          "SELVEDGE_HOME",
          "SELVEDGE_JDK",
          "SELVEDGE_KEY");

  static LaunchCommand forUser(ToolsetContext context) {
    Environment environment = context.environment();
    String program =
        environment
            .launcher()
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "Selvedge was not started by its launcher, so it cannot tell a host how to"
                            + " start it. Set SELVEDGE_LAUNCHER to the program's path."));
    SortedMap<String, String> variables = new TreeMap<>();
    Path home = requireNonNull(context.folder().getParent());
    if (!home.equals(environment.resolve(USUAL_HOME))) {
      variables.put("SELVEDGE_HOME", home.toString());
    }
    Path java = Path.of(System.getProperty("java.home"));
    if (environment.variable("SELVEDGE_JDK").isPresent()) {
      variables.put("SELVEDGE_JDK", environment.variable("SELVEDGE_JDK").get());
    } else if (isFoundByVariable(java, environment)) {
      // Unlike SELVEDGE_JDK, this lets the launcher look further once that JDK is gone.
      variables.put("JAVA_HOME", java.toString());
    }
    Stream<String> settings =
        environment.variables().keySet().stream()
            .filter(name -> name.startsWith("SELVEDGE_") && !name.equals("SELVEDGE_PROFILE"))
            .sorted();
    return new LaunchCommand(
        program, variables, Stream.concat(INHERITED.stream(), settings).distinct().toList(), home);
  }

  /** A project's files are shared, so they name nothing of one person's machine. */
  static LaunchCommand forProject(Environment environment) {
    return new LaunchCommand(
        ConfigEntries.NAME, new TreeMap<>(), INHERITED, environment.resolve(USUAL_HOME));
  }

  private static boolean isFoundByVariable(Path java, Environment environment) {
    Stream<Path> named =
        Stream.concat(
            environment.variable("JAVA_HOME").stream().map(environment::resolve),
            environment.variable("CONDA_PREFIX").stream()
                .map(prefix -> environment.resolve(prefix).resolve("lib/jvm")));
    Stream<Path> onPath = HostEnvironment.path(environment).map(bin -> bin.resolveSibling(""));
    return Stream.concat(named, onPath).anyMatch(folder -> isSame(folder, java));
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException _) {
      return false;
    }
  }

  boolean isShared() {
    return program.equals(ConfigEntries.NAME);
  }

  List<String> server() {
    return Stream.concat(Stream.of(program), SERVE.stream()).toList();
  }

  /** Where loaded skills lie on disk. */
  Path skillCache() {
    return home.resolve("skills/cache");
  }

  String hook() {
    StringBuilder command = new StringBuilder();
    variables.forEach(
        (name, value) -> {
          if (!name.equals("SELVEDGE_HOME")) {
            command.append(name).append('=').append(ShellQuoting.quote(value)).append(' ');
          }
        });
    return command + ShellQuoting.quote(program) + HOOK;
  }

  /** Whether a hook's command is this Selvedge's, or that of one installed elsewhere. */
  boolean isHook(String command) {
    return command.endsWith(ShellQuoting.quote(program) + HOOK)
        || command.matches("(?s).*selvedge(\\.cmd)?'?" + HOOK);
  }
}
