package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.Programs;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  private static final Pattern STAMPED =
      Pattern.compile(
          "(?s)(2\\d{3}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?(?:Z|[+-]\\d\\d:\\d\\d))"
              + " ?(.*)");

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

    /** Its service, with its number if there are several. */
    String name() {
      String number =
          described.at("/Config/Labels/com.docker.compose.container-number").asString("1");
      return number.equals("1") ? service() : service() + " " + number;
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

    String fault() {
      return isRunning() ? " fails its own health check" : " exited with status " + exitStatus();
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
        engine.isPodman()
            ? Json.mapStrings(stack.deepCopy(), value -> value.replace("$", "$$"))
            : stack;
    if (isStaged(stack)) {
      text.path("services").forEach(service -> ((ObjectNode) service).remove("depends_on"));
    }
    AtomicFile.write(Folders.createPrivate(folder).resolve("compose.yaml"), Json.pretty(text));
    save(state);
  }

  void save(State state) {
    AtomicFile.write(folder.resolve("state.json"), Json.compact(state));
  }

  private static void run(String doing, Subprocess compose) {
    Programs.require(doing, compose, TIME_TO_CHANGE, Progress.NONE);
  }

  /**
   * Stops any service that the file has lost, and brings up the rest. Asked to remove orphans,
   * podman-compose 1.6 would remove every other container too.
   */
  void replace(ObjectNode stack, Duration grace, boolean everything) {
    List<Container> orphans =
        containers().stream().filter(each -> !stack.path("services").has(each.service())).toList();
    orphans.forEach(each -> engine.ask("stop", "-t", String.valueOf(grace.toSeconds()), each.id()));
    up(
        stack,
        "bring the stack up",
        Stream.concat(
                timeout(grace).stream(), Stream.of("--force-recreate").filter(_ -> everything))
            .toList());
    orphans.forEach(each -> engine.ask("rm", "--force", each.id()));
  }

  /**
   * Starts what a new release adds, such as a database, and runs its jobs, while the other services
   * go on.
   */
  void prepare(ObjectNode stack) {
    Set<String> jobs = new StartOrder(stack.path("services")).jobs();
    containers().stream()
        .filter(each -> jobs.contains(each.service()) && !each.isRunning())
        .forEach(each -> engine.ask("rm", each.id()));
    up(stack, "start the new services", List.of("--no-recreate"));
  }

  void stop(Duration grace) {
    run("stop the stack", compose("stop").arguments(timeout(grace)));
  }

  /**
   * The usual time is Compose's too, and leaving it unsaid lets a service have its own
   * stop_grace_period.
   */
  private static List<String> timeout(Duration grace) {
    return grace.equals(AppConfig.USUAL_TIME_TO_STOP)
        ? List.of()
        : List.of("--timeout", String.valueOf(grace.toSeconds()));
  }

  /**
   * podman-compose 1.6 goes on after a job has failed, and Podman 4.3 neither waits for health nor
   * starts a service whose job has ended. So there, a stack with conditions is brought up a stage
   * at a time.
   */
  private boolean isStaged(ObjectNode stack) {
    return engine.isPodman() && new StartOrder(stack.path("services")).hasConditions();
  }

  void up(ObjectNode stack, String doing, List<String> options) {
    if (!isStaged(stack)) {
      up(doing, options);
      return;
    }
    StartOrder order = new StartOrder(stack.path("services"));
    for (List<String> stage : order.stages()) {
      up(doing, Stream.concat(options.stream(), stage.stream()).toList());
      Instant begun = Elapsed.steadyNow();
      while (containers().stream()
          .filter(each -> stage.contains(each.service()))
          .anyMatch(each -> isAwaited(each, order))) {
        if (!Elapsed.isUnder(TIME_TO_CHANGE, begun, Elapsed.steadyNow())) {
          throw ToolError.conflict(
              "Waited "
                  + Units.duration(TIME_TO_CHANGE)
                  + " in vain for "
                  + String.join(", ", stage)
                  + ".");
        }
        Progress.NONE.pause("", Duration.ofSeconds(1));
      }
    }
  }

  private boolean isAwaited(Container container, StartOrder order) {
    boolean isJob = order.jobs().contains(container.service());
    if (!isJob && !order.awaitedHealthy().contains(container.service())) {
      return false;
    }
    if (!container.isRunning() && !container.isDone()) {
      throw failureOf(container);
    }
    // Without systemd, Podman runs a health check only when it is asked to.
    if (isJob || !container.described().at("/Config/Healthcheck").has("Test")) {
      return isJob && container.isRunning();
    }
    if (engine.ask("healthcheck", "run", container.id()).isPresent()) {
      return false;
    }
    if (container.isUnhealthy()) {
      throw failureOf(container);
    }
    Progress.NONE.pause(
        "",
        Collections.min(
            List.of(
                BETWEEN_LOOKS,
                Duration.ofNanos(
                    container.described().at("/Config/Healthcheck/Interval").asLong(0)))));
    return true;
  }

  private ToolError failureOf(Container container) {
    return ToolError.conflict(
        "The service "
            + container.service()
            + container.fault()
            + ":\n"
            + logsOf(container, Diagnosis.LOG_LINES).strip());
  }

  /** Gives up once a service has failed, since podman-compose would wait for it for ever. */
  private void up(String doing, List<String> options) {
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
                throw failureOf(each);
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

  /**
   * Its last lines, or all since an earlier read. A log's end is the time of its last line, in
   * microseconds.
   */
  Runner.Output outputOf(Container container, String stream, int lines, @Nullable Long after) {
    long since = requireNonNullElse(after, 0L);
    Subprocess logs =
        after == null || since == 0
            ? engine.command("logs", "--timestamps", "--tail=" + lines, container.id())
            : engine.command(
                "logs",
                "--timestamps",
                "--tail=10000",
                "--since=" + Instant.EPOCH.plus(since, ChronoUnit.MICROS),
                container.id());
    StringBuilder text = new StringBuilder();
    long end = since;
    for (String line :
        Programs.finish(logs.mergeErrors(), Duration.ofSeconds(30), Progress.NONE)
            .text()
            .lines()
            .toList()) {
      Matcher stamped = STAMPED.matcher(line);
      if (stamped.matches()) {
        long at =
            ChronoUnit.MICROS.between(
                Instant.EPOCH, OffsetDateTime.parse(stamped.group(1)).toInstant());
        if (at > since) {
          text.append(stamped.group(2)).append('\n');
        }
        end = Math.max(end, at);
      } else if (after == null) {
        text.append(line).append('\n');
      }
    }
    return new Runner.Output(LocalRunner.DEVICE, stream, text.toString(), end);
  }

  /** Removes its containers and networks, and no volume. */
  void remove(Duration grace) {
    if (state().isPresent()) {
      run("remove the containers", compose("down", "--remove-orphans").arguments(timeout(grace)));
    }
    Folders.delete(folder);
  }
}
