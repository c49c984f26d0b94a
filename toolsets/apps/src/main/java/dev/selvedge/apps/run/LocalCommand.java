package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one local copy of a workload is started with. */
record LocalCommand(List<String> arguments, Map<String, String> variables, Path folder) {
  private static final String USUAL_PATH = "/usr/local/bin:/usr/bin:/bin";

  /** What a container engine's own client needs; none of it reaches the container. */
  private static final List<String> FOR_ENGINE =
      List.of("HOME", "XDG_RUNTIME_DIR", "DOCKER_HOST", "CONTAINER_HOST");

  static LocalCommand of(
      Runner.Launch launch, @Nullable Integer port, String token, Environment own) {
    AppConfig config = launch.application().config();
    Map<String, String> given = new TreeMap<>(launch.variables());
    if (port != null) {
      given.put("PORT", String.valueOf(port));
    }
    Map<String, String> variables =
        new HashMap<>(Map.of("PATH", own.variable("PATH").orElse(USUAL_PATH)));
    variables.putAll(given);
    Path base = Path.of(launch.application().folder());
    if (config.image() == null) {
      return new LocalCommand(
          config.command(),
          variables,
          new Environment(own.variables(), base, own.clock())
              .resolve(requireNonNullElse(config.workingDir(), ".")));
    }
    FOR_ENGINE.forEach(
        name -> own.variable(name).ifPresent(value -> variables.putIfAbsent(name, value)));
    String engine =
        Stream.of("podman", "docker")
            .flatMap(
                name ->
                    DetachedProcesses.locate(name, own.variable("PATH").orElse(USUAL_PATH), base)
                        .stream())
            .findFirst()
            .map(Path::toString)
            .orElse("podman or docker");
    List<String> arguments =
        new ArrayList<>(List.of(engine, "run", "--rm", "--init", "--name=selvedge-" + token));
    // Only names go on the command line, where other users could read values.
    given.keySet().forEach(name -> arguments.add("--env=" + name));
    Optional.ofNullable(port)
        .ifPresent(number -> arguments.add("--publish=127.0.0.1:" + number + ":" + number));
    Optional.ofNullable(config.workingDir())
        .ifPresent(folder -> arguments.add("--workdir=" + folder));
    Optional.ofNullable(config.resources())
        .map(AppConfig.Resources::memoryMb)
        .ifPresent(memory -> arguments.add("--memory=" + memory + "m"));
    Optional.ofNullable(config.resources())
        .map(AppConfig.Resources::cpuMhz)
        .ifPresent(cpu -> arguments.add("--cpu-shares=" + Math.max(2, cpu)));
    arguments.add(config.image());
    arguments.addAll(config.command());
    return new LocalCommand(arguments, variables, Path.of("/"));
  }

  Optional<ReleaseProblem> obstacle() {
    if (!Files.isDirectory(folder)) {
      return Optional.of(
          new ReleaseProblem(
              Cause.COMMAND_MISSING,
              "The working folder " + folder + " does not exist. Make it, or change working_dir."));
    }
    return DetachedProcesses.locate(
                arguments.getFirst(), requireNonNull(variables.get("PATH")), folder)
            .isPresent()
        ? Optional.empty()
        : Optional.of(
            new ReleaseProblem(
                Cause.COMMAND_MISSING,
                "The command '"
                    + arguments.getFirst()
                    + "' was not found, or is not executable. Install it, or give its whole"
                    + " path."));
  }

  /** Leaves the variables out, since they hold secrets. */
  @Override
  public String toString() {
    return arguments.toString();
  }
}
