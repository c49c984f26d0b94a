package dev.selvedge.apps.run;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.Programs;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One Compose project as it was last brought up, which its folder records for a later supervisor.
 *
 * @param folder holds its file, with its variables, and its state
 */
record ComposeProject(Path folder, ContainerEngine engine) {
  private static final Duration TIME_TO_CHANGE = Duration.ofMinutes(10);
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

  /** {@code launch} is 0 while it is being changed, and once it is stopped. */
  record State(
      String name,
      long launch,
      @Nullable String service,
      @Nullable Integer port,
      List<String> folders) {}

  /** One container, as the engine describes it. */
  record Container(JsonNode described) {
    String id() {
      return described.path("Id").asString("");
    }

    String service() {
      return described.at("/Config/Labels/com.docker.compose.service").asString("");
    }

    boolean isRunning() {
      return described.at("/State/Status").asString("").equals("running");
    }

    /** A job, such as a migration, ends well and is not started again. */
    boolean isDone() {
      return described.at("/State/Status").asString("").matches("exited|stopped")
          && exitStatus() == 0;
    }

    boolean hasFailedForGood() {
      return !isRunning()
          && exitStatus() != 0
          && described.at("/HostConfig/RestartPolicy/Name").asString("").matches("|no");
    }

    boolean isUnhealthy() {
      return described.at("/State/Health/Status").asString("").equals("unhealthy");
    }

    int exitStatus() {
      return described.at("/State/ExitCode").asInt(0);
    }

    int restarts() {
      return described.path("RestartCount").asInt(0);
    }

    String start() {
      return id() + described.at("/State/StartedAt").asString("");
    }

    Optional<String> address(int port) {
      JsonNode binding = described.at("/NetworkSettings/Ports").path(port + "/tcp").path(0);
      if (described.at("/HostConfig/NetworkMode").asString("").equals("host")) {
        return Optional.of("127.0.0.1:" + port);
      }
      String host = binding.path("HostIp").asString("");
      return Optional.of(
              (host.matches("|0\\.0\\.0\\.0|::")
                      ? "127.0.0.1"
                      : host.contains(":") ? "[" + host + "]" : host)
                  + ":"
                  + binding.path("HostPort").asString(""))
          .filter(_ -> binding.has("HostPort"));
    }
  }

  Optional<State> state() {
    return Optional.of(folder.resolve("state.json"))
        .filter(Files::exists)
        .map(file -> Json.read(Texts.read(file, 1 << 20), State.class));
  }

  /**
   * Podman's Compose has put values in place of variables, and would do so again at each dollar
   * sign.
   */
  void write(ObjectNode stack, State state) {
    JsonNode text =
        engine.isPodman() ? Json.mapStrings(stack, value -> value.replace("$", "$$")) : stack;
    AtomicFile.write(Folders.createPrivate(folder).resolve("compose.yaml"), Json.pretty(text));
    save(state);
  }

  void save(State state) {
    AtomicFile.write(folder.resolve("state.json"), Json.compact(state));
  }

  void run(String doing, String... arguments) {
    Programs.require(doing, compose(arguments), TIME_TO_CHANGE, Progress.NONE);
  }

  /**
   * Stops any service that the file has lost, and brings up the rest. Asked to remove orphans,
   * podman-compose 1.6 would remove every other container too.
   */
  void replace(Set<String> services, Duration grace, boolean everything) {
    String seconds = String.valueOf(grace.toSeconds());
    List<Container> orphans =
        containers().stream().filter(each -> !services.contains(each.service())).toList();
    orphans.forEach(each -> engine.ask("stop", "-t", seconds, each.id()));
    up(
        "bring the stack up",
        everything
            ? List.of("--timeout", seconds, "--force-recreate")
            : List.of("--timeout", seconds));
    orphans.forEach(each -> engine.ask("rm", "--force", each.id()));
  }

  /** Gives up once a service has failed, since podman-compose would wait for it for ever. */
  void up(String doing, List<String> options) {
    Set<String> earlier = containers().stream().map(Container::start).collect(Collectors.toSet());
    Progress watch =
        new Progress() {
          private Instant looked = Elapsed.steadyNow();

          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public void checkCancelled() {
            if (Elapsed.isUnder(BETWEEN_LOOKS, looked, Elapsed.steadyNow())) {
              return;
            }
            for (Container each : containers()) {
              if (each.hasFailedForGood() && !earlier.contains(each.start())) {
                throw ToolError.conflict(
                    "The service "
                        + each.service()
                        + " exited with status "
                        + each.exitStatus()
                        + ":\n"
                        + logsOf(each, Diagnosis.LOG_LINES).strip());
              }
            }
            looked = Elapsed.steadyNow();
          }
        };
    Programs.require(doing, compose("up", "--detach").arguments(options), TIME_TO_CHANGE, watch);
  }

  private Subprocess compose(String... arguments) {
    return engine.compose(state().orElseThrow().name(), folder.resolve("compose.yaml"), arguments);
  }

  List<Container> containers() {
    List<String> ids =
        state().stream()
            .flatMap(
                state ->
                    engine
                        .run(
                            "list the containers",
                            "ps",
                            "--all",
                            "--quiet",
                            "--filter=label=com.docker.compose.project=" + state.name())
                        .lines())
            .toList();
    // One may be removed between the two commands.
    return ids.isEmpty()
        ? List.of()
        : Json.parse(
                engine
                    .ask(
                        Stream.concat(Stream.of("container", "inspect"), ids.stream())
                            .toArray(String[]::new))
                    .orElse("[]"),
                "The engine's reply")
            .valueStream()
            .map(Container::new)
            .sorted(Comparator.comparing(Container::service).thenComparing(Container::id))
            .toList();
  }

  String logsOf(Container container, int lines) {
    return Programs.finish(
            engine.command("logs", "--tail=" + lines, container.id()).mergeErrors(),
            Duration.ofSeconds(30),
            Progress.NONE)
        .text();
  }

  /** Removes its containers and networks, and no volume. */
  void remove(Duration grace) {
    if (state().isPresent()) {
      run(
          "remove the containers",
          "down",
          "--remove-orphans",
          "--timeout",
          String.valueOf(grace.toSeconds()));
    }
    Folders.delete(folder);
  }
}
