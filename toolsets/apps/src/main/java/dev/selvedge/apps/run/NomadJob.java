package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Writes a release as a Nomad job, keeping out of it whatever would make a live change restart. */
final class NomadJob {
  static final String TASK = "main";

  private NomadJob() {}

  /**
   * {@code code} is an archive in base64, and {@code volumes} the folder on the node that holds its
   * volumes.
   */
  static ObjectNode of(Runner.Launch launch, String id, Optional<String> code, String volumes) {
    Application application = launch.application();
    AppConfig config = application.config();
    ObjectNode job = Json.object().put("ID", id).put("Name", id).put("Type", "service");
    job.putArray("Datacenters").add("*");
    if (!config.devices().isEmpty()) {
      job.putArray("Constraints")
          .addObject()
          .put("LTarget", "${node.unique.name}")
          .put("Operand", "set_contains_any")
          .put("RTarget", String.join(",", config.devices()));
    }
    ObjectNode group =
        job.putArray("TaskGroups")
            .addObject()
            .put("Name", "app")
            .put("Count", application.wantedCopies());
    // Selvedge judges health and rolls back, the same way as on the local device.
    group.putObject("Update").put("MaxParallel", 0);
    boolean restarts = config.restart() != AppConfig.Restart.NEVER;
    group
        .putObject("RestartPolicy")
        .put("Attempts", restarts ? 5 : 0)
        .put("Delay", Duration.ofSeconds(1).toNanos())
        .put("Interval", Duration.ofMinutes(1).toNanos())
        .put("Mode", restarts ? "delay" : "fail");
    if (!restarts) {
      group.putObject("ReschedulePolicy").put("Attempts", 0).put("Unlimited", false);
    }
    ObjectNode task =
        group
            .putArray("Tasks")
            .addObject()
            .put("Name", TASK)
            .put("KillTimeout", config.timeToStop().toNanos());
    ObjectNode env =
        task.putObject("Env")
            .put("SELVEDGE_LAUNCH", String.valueOf(application.release().launch()));
    launch.variables().forEach(env::put);
    if (config.port() != null) {
      group
          .putArray("Networks")
          .addObject()
          .putArray("ReservedPorts")
          .addObject()
          .put("Label", "http")
          .put("Value", config.port());
      env.put("PORT", String.valueOf(config.port()));
    }
    AppConfig.Resources resources =
        requireNonNullElse(config.resources(), new AppConfig.Resources(null, null));
    task.putObject("Resources")
        .put("CPU", requireNonNullElse(resources.cpuMhz(), 100))
        .put("MemoryMB", requireNonNullElse(resources.memoryMb(), 256));
    List<String> steps = new ArrayList<>();
    code.ifPresent(
        archive -> {
          task.putArray("Templates")
              .addObject()
              .put("DestPath", "local/code")
              .put("EmbeddedTmpl", archive);
          steps.add(
              "{ [ -d code ] || { mkdir -p new && base64 -d <local/code | tar -xzf - -C new && mv"
                  + " new code; }; } && cd code");
        });
    config
        .volumes()
        .forEach(
            (name, path) -> {
              String folder = volumes + "/" + name;
              env.put(LocalCommand.variableOf(name), folder);
              steps.add("mkdir -p " + ShellQuoting.quote(folder));
              if (code.isPresent()) {
                Path link = Path.of(path).normalize();
                steps.add(
                    "mkdir -p ./%s && ln -sfn %s ./%s"
                        .formatted(
                            ShellQuoting.quote(Objects.toString(link.getParent(), ".")),
                            ShellQuoting.quote(folder),
                            ShellQuoting.quote(link.toString())));
              }
            });
    describeProgram(config, task, steps);
    return Json.object().set("Job", job);
  }

  private static void describeProgram(AppConfig config, ObjectNode task, List<String> steps) {
    ObjectNode program =
        task.put("Driver", config.image() == null ? "raw_exec" : "docker").putObject("Config");
    if (config.image() != null) {
      program.put("image", config.image()).set("args", Json.tree(config.command()));
      Optional.ofNullable(config.workingDir()).ifPresent(folder -> program.put("work_dir", folder));
      Optional.ofNullable(config.port()).ifPresent(_ -> program.putArray("ports").add("http"));
      return;
    }
    List<String> command =
        config.workingDir() == null && steps.isEmpty()
            ? config.command()
            : Stream.concat(
                    Stream.of(
                        "/bin/sh",
                        "-c",
                        steps.stream().map(step -> step + " && ").collect(joining())
                            + "cd \"$0\" && exec \"$@\"",
                        requireNonNullElse(config.workingDir(), ".")),
                    config.command().stream())
                .toList();
    program
        .put("command", command.getFirst())
        .set("args", Json.tree(command.subList(1, command.size())));
  }
}
