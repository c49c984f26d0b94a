package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.Programs;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs workloads as Nomad jobs. Nomad places and restarts them. */
public final class NomadRunner implements Runner {
  public static final Setting<String> URL =
      new Setting<>(
          "apps.nomad_url",
          String.class,
          "",
          "The address of Nomad's API, for applications with 'runtime: nomad'");
  public static final Setting<String> TOKEN =
      new Setting<>(
          "apps.nomad_token",
          String.class,
          "",
          "The name of the secret that holds a Nomad token, if Nomad wants one");

  public static final Setting<String> VOLUMES =
      new Setting<>(
          "apps.nomad_volumes",
          String.class,
          "",
          "The folder on Nomad's nodes in which applications' volumes are kept");

  private static final long MAX_CODE = 8L << 20;
  private static final int MAX_LOG_BYTES = 1 << 18;
  private static final int MAX_LOGS = 10;

  private final ToolsetContext context;
  private final ExternalResourceTracker jobs;
  private final Map<Long, Long> submitted = new ConcurrentHashMap<>();
  private final Map<String, Optional<String>> addresses = new ConcurrentHashMap<>();

  NomadRunner(ToolsetContext context) {
    this.context = context;
    this.jobs = new ExternalResourceTracker(context, "nomad");
  }

  /** A plan comes first, so that a release with nowhere to go does not displace one that runs. */
  @Override
  public Optional<ReleaseProblem> converge(Application application, Supplier<Launch> launch) {
    if (Long.valueOf(application.release().version()).equals(submitted.get(application.id()))) {
      return Optional.empty();
    }
    Launch given = launch.get();
    Optional<String> expanded =
        given.variables().entrySet().stream()
            .filter(variable -> variable.getValue().contains("${"))
            .map(Map.Entry::getKey)
            .findFirst();
    if (expanded.isPresent()) {
      return Optional.of(
          new ReleaseProblem(
              Cause.INVALID,
              "The value of "
                  + expanded.get()
                  + " holds '${', which Nomad would expand. Give it in another form, such as"
                  + " base64."));
    }
    String id = jobs.nameOf(application.id());
    ObjectNode job;
    try {
      job = NomadJob.of(given, id, archiveOf(application), volumesOf(application));
    } catch (ToolError e) {
      return Optional.of(new ReleaseProblem(Cause.INVALID, e.getMessage()));
    }
    Optional<JsonNode> unplaced =
        nomad()
            .json("POST", "/v1/job/" + id + "/plan", job)
            .path("FailedTGAllocs")
            .valueStream()
            .findFirst();
    if (unplaced.isPresent()) {
      String why =
          Stream.of("ConstraintFiltered", "DimensionExhausted")
              .flatMap(kind -> unplaced.get().path(kind).propertyNames().stream())
              .collect(joining("; "));
      return Optional.of(
          new ReleaseProblem(
              why.contains("port") ? Cause.PORT_TAKEN : Cause.NO_DEVICE_FITS,
              "No device fits it ("
                  + (why.isEmpty() ? "none is ready" : why)
                  + "). Compare its devices, resources, port and replicas with the devices that"
                  + " there are."));
    }
    jobs.add(application.id());
    nomad().json("POST", "/v1/jobs", job);
    submitted.put(application.id(), application.release().version());
    return Optional.empty();
  }

  /**
   * The code travels in the job. Its archive is made once, since another would restart the task.
   */
  private Optional<String> archiveOf(Application application) {
    Code code = application.release().code();
    if (code == null) {
      return Optional.empty();
    }
    ReleaseFolders folders = new ReleaseFolders(context, application.location().storage());
    Path archive = folders.folder(code.id() + ".tgz");
    try {
      if (!Files.exists(archive)) {
        folders.writeOut(code);
        Path draft = folders.folder(".draft-archive");
        Programs.require(
            "pack the code",
            Subprocess.of(
                    "tar",
                    "-czf",
                    draft.toString(),
                    "-C",
                    folders.folder(code.id()).toString(),
                    ".")
                .variable("PATH", Programs.path(context.environment())),
            Duration.ofMinutes(10),
            Progress.NONE);
        Files.move(draft, archive);
      }
      if (Files.size(archive) > MAX_CODE) {
        throw ToolError.tooLarge(
            "Its code is over the "
                + Units.bytes(MAX_CODE)
                + ", packed, that a Nomad job carries. Use an image, or source.exclude.");
      }
      return Optional.of(Base64.getEncoder().encodeToString(Files.readAllBytes(archive)));
    } catch (IOException e) {
      throw ToolError.io("pack the code", e);
    }
  }

  private String volumesOf(Application application) {
    if (!application.config().volumes().isEmpty() && !context.setting(VOLUMES).startsWith("/")) {
      throw ToolError.invalid(
          "Its volumes need a place on the node. Give one with `selvedge config set"
              + " apps.nomad_volumes /srv/volumes`.");
    }
    return context.setting(VOLUMES) + "/" + application.location().storage();
  }

  @Override
  public List<Instance> instances(Application application) {
    boolean isSubmitted =
        Long.valueOf(application.release().version()).equals(submitted.get(application.id()));
    long jobVersion =
        nomad()
            .json("GET", "/v1/job/" + jobs.nameOf(application.id()), null)
            .path("Version")
            .asLong(-1);
    return allocations(application)
        .filter(
            allocation ->
                text(allocation, "DesiredStatus").equals("run")
                    || text(allocation, "ClientStatus").equals("running"))
        .map(
            allocation ->
                instance(
                    allocation,
                    isSubmitted
                        && allocation.path("JobVersion").asLong(-2) == jobVersion
                        && text(allocation, "DesiredStatus").equals("run")))
        .toList();
  }

  private Instance instance(JsonNode allocation, boolean current) {
    String id = text(allocation, "ID");
    JsonNode task = allocation.path("TaskStates").path(NomadJob.TASK);
    List<JsonNode> events = task.path("Events").valueStream().toList().reversed();
    int restarts = task.path("Restarts").asInt(0);
    Phase phase =
        switch (text(task, "State")) {
          case "running" -> Phase.RUNNING;
          case "dead" -> Phase.ENDED;
          default -> restarts > 0 ? Phase.WAITING : Phase.STARTING;
        };
    ReleaseProblem trouble =
        phase == Phase.RUNNING
            ? null
            : events.stream()
                .filter(event -> text(event, "Type").equals("Driver Failure"))
                .findFirst()
                .map(
                    event ->
                        new ReleaseProblem(
                            text(event, "DisplayMessage")
                                    .matches("(?is).*(not found|could not be found|no such file).*")
                                ? Cause.COMMAND_MISSING
                                : Cause.INVALID,
                            "Nomad could not start it: "
                                + Texts.shorten(text(event, "DisplayMessage"), 400)))
                .orElse(null);
    String address =
        addresses
            .computeIfAbsent(
                id,
                _ ->
                    nomad()
                        .json("GET", "/v1/allocation/" + id, null)
                        .at("/AllocatedResources/Shared/Ports")
                        .valueStream()
                        .findFirst()
                        .map(
                            port ->
                                (text(port, "HostIP").contains(":")
                                        ? "[" + text(port, "HostIP") + "]"
                                        : text(port, "HostIP"))
                                    + ":"
                                    + text(port, "Value")))
            .orElse(null);
    return new Instance(
        id + " " + restarts,
        text(allocation, "NodeName"),
        current,
        phase,
        address,
        null,
        restarts,
        events.stream()
            .filter(event -> text(event, "Type").equals("Terminated"))
            .findFirst()
            .map(event -> event.path("ExitCode").asInt(-1))
            .orElse(null),
        trouble,
        false);
  }

  @Override
  public void restart(Application application, Instance instance) {
    nomad()
        .send(
            "POST",
            "/v1/client/allocation/" + instance.id().replaceFirst(" .*", "") + "/restart",
            Json.object().put("AllTasks", true));
  }

  @Override
  public void retainOnly(Set<Long> applications) {
    jobs.removeAllBut(
        applications, job -> nomad().send("DELETE", "/v1/job/" + job + "?purge=true", null));
  }

  @Override
  public List<Output> logs(Application application, int lines, Map<String, Long> after) {
    int bytes = Math.min(MAX_LOG_BYTES, (lines + 64) * 1_000);
    return allocations(application)
        .filter(
            allocation ->
                !allocation
                    .path("TaskStates")
                    .path(NomadJob.TASK)
                    .path("StartedAt")
                    .asString("0001")
                    .matches("0001.*|"))
        .sorted(Comparator.comparingLong(allocation -> -allocation.path("CreateIndex").asLong(0)))
        .limit(Math.clamp(application.config().copies(), 1, MAX_LOGS))
        .flatMap(
            allocation ->
                Stream.of("stdout", "stderr")
                    .map(
                        stream -> {
                          String text =
                              nomad()
                                  .send(
                                      "GET",
                                      "/v1/client/fs/logs/"
                                          + text(allocation, "ID")
                                          + "?task="
                                          + NomadJob.TASK
                                          + "&type="
                                          + stream
                                          + "&plain=true&origin=end&offset="
                                          + bytes,
                                      null)
                                  .orElse("");
                          return new Output(
                              text(allocation, "NodeName"),
                              stream + " of " + Texts.head(text(allocation, "ID"), 8),
                              text.getBytes(UTF_8).length < bytes
                                  ? text
                                  : LogFile.afterFirstLine(text),
                              null);
                        }))
        .toList();
  }

  @Override
  public List<Device> devices() {
    return context.setting(URL).isEmpty()
        ? List.of()
        : nomad()
            .json("GET", "/v1/nodes", null)
            .valueStream()
            .map(
                node ->
                    new Device(
                        text(node, "ID"),
                        text(node, "Name"),
                        AppConfig.RunsOn.NOMAD,
                        text(node, "Status"),
                        Instant.ofEpochSecond(
                            nomad()
                                .json("GET", "/v1/node/" + text(node, "ID"), null)
                                .path("StatusUpdatedAt")
                                .asLong(0)),
                        text(node, "Version")))
            .toList();
  }

  private Stream<JsonNode> allocations(Application application) {
    return nomad()
        .json("GET", "/v1/job/" + jobs.nameOf(application.id()) + "/allocations", null)
        .valueStream();
  }

  private AdminApiClient nomad() {
    if (context.setting(URL).isEmpty()) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          "No Nomad is set up. Give its address with `selvedge config set apps.nomad_url URL`.");
    }
    String secret = context.setting(TOKEN);
    return new AdminApiClient(
        "Nomad",
        context.setting(URL),
        secret.isEmpty()
            ? Map.of()
            : Map.of("X-Nomad-Token", context.secrets().require(secret).strip()));
  }

  private static String text(JsonNode node, String field) {
    return node.path(field).asString("");
  }
}
