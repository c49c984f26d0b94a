package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.Programs;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.formats.text.ShellQuoting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one local copy of a workload is started with.
 *
 * @param stopScript stops its container, which signalling the engine's client would not; empty if
 *     it has none
 */
record LocalCommand(
    List<String> arguments, Map<String, String> variables, Path folder, String stopScript) {
  static String variableOf(String volume) {
    return "SELVEDGE_VOLUME_" + volume.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  static LocalCommand of(
      Runner.Launch launch, @Nullable Integer port, String token, ToolsetContext context) {
    Application application = launch.application();
    AppConfig config = application.config();
    if (config.image() != null) {
      return ofImage(launch, port, "selvedge-" + token, context);
    }
    Environment own = context.environment();
    String storage = application.location().storage();
    Map<String, String> variables = new HashMap<>(Map.of("PATH", Programs.path(own)));
    if (config.staticFolder() != null) {
      variables.put("LC_ALL", "C.UTF-8"); // Java could not open a file whose name is not ASCII.
    }
    if (!config.whoMayEnter().isOpen()) {
      variables.put("HOST", "127.0.0.1");
    }
    variables.putAll(launch.variables());
    Optional.ofNullable(port).ifPresent(number -> variables.put("PORT", String.valueOf(number)));
    config
        .volumes()
        .keySet()
        .forEach(
            volume ->
                variables.put(
                    variableOf(volume), new Volumes(context).folder(storage, volume).toString()));
    Code code = application.release().code();
    Path base =
        Path.of(
            code == null || code.origin() == null
                ? application.location().folder()
                : code.origin());
    Path working =
        new Environment(own.variables(), base, own.clock())
            .resolve(requireNonNullElse(config.workingDir(), "."));
    if (code != null && working.startsWith(base)) {
      working =
          new ReleaseFolders(context, storage).folder(code.id()).resolve(base.relativize(working));
    }
    String site = config.staticFolder();
    return new LocalCommand(
        site == null
            ? config.command()
            : StaticSite.command(working.resolve(config.isOnlyASite() ? "." : site).normalize()),
        variables,
        working,
        "");
  }

  private static LocalCommand ofImage(
      Runner.Launch launch, @Nullable Integer port, String name, ToolsetContext context) {
    AppConfig config = launch.application().config();
    ContainerEngine engine = ContainerEngine.require(context);
    Map<String, String> given = new TreeMap<>(launch.variables());
    List<String> arguments =
        new ArrayList<>(
            List.of(engine.program().toString(), "run", "--rm", "--init", "--name=" + name));
    if (port != null) {
      given.put("PORT", String.valueOf(config.port()));
      arguments.add("--publish=127.0.0.1:" + port + ":" + config.port());
    }
    // Only names go on the command line, where other users could read values, but for those that
    // the client has itself.
    given.forEach(
        (variable, value) ->
            arguments.add(
                "--env="
                    + variable
                    + (engine.variables().containsKey(variable) ? "=" + value : "")));
    String storage = launch.application().location().storage();
    Code code = launch.application().release().code();
    String image = requireNonNull(code == null ? config.image() : code.images().get(""));
    // The engine would delete the image's own volumes with each container.
    Map<String, String> volumes = new TreeMap<>();
    engine.volumesOf(image).forEach(path -> volumes.put(path, Volumes.nameFor(path)));
    config.volumes().forEach((volume, path) -> volumes.put(Path.of(path).toString(), volume));
    volumes.forEach(
        (path, volume) ->
            arguments.add(
                "--volume="
                    + new Volumes(context).prepareAt(engine, storage, volume, path)
                    + ":"
                    + path));
    Optional.ofNullable(config.workingDir())
        .ifPresent(folder -> arguments.add("--workdir=" + folder));
    Optional.ofNullable(config.resources())
        .map(AppConfig.Resources::memoryMb)
        .ifPresent(memory -> arguments.add("--memory=" + memory + "m"));
    Optional.ofNullable(config.resources())
        .map(AppConfig.Resources::cpuMhz)
        .ifPresent(cpu -> arguments.add("--cpu-shares=" + Math.max(2, cpu)));
    arguments.add(image);
    arguments.addAll(config.command());
    given.putAll(engine.variables());
    String client =
        Stream.concat(
                engine.variables().entrySet().stream()
                    .map(variable -> variable.getKey() + "=" + variable.getValue()),
                Stream.of(engine.program().toString()))
            .map(ShellQuoting::quote)
            .collect(joining(" ", "/usr/bin/env -i ", ""));
    return new LocalCommand(
        arguments,
        given,
        Path.of("/"),
        "%s stop --time=\"$1\" %s\n%s rm --force %s\n".formatted(client, name, client, name));
  }

  Optional<ReleaseProblem> obstacle() {
    if (!Files.isDirectory(folder)) {
      return Optional.of(
          new ReleaseProblem(
              Cause.COMMAND_MISSING,
              "The working folder " + folder + " does not exist. Make it, or change working_dir."));
    }
    return Programs.locate(arguments.getFirst(), requireNonNull(variables.get("PATH")), folder)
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
