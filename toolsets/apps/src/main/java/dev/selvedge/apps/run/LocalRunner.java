package dev.selvedge.apps.run;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.io.retry.Retry;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs workloads on this machine, each copy as a process group of its own under {@code
 * workload.sh}. Groups are recorded before they may start, so a later supervisor adopts them. Only
 * the holder of the supervisor's lock may change anything through this class.
 */
public final class LocalRunner implements Runner {
  public static final String DEVICE = "local";

  private static final Duration STABLE_AFTER = Duration.ofSeconds(30);
  private static final Retry RESTARTS =
      new Retry(Integer.MAX_VALUE, Duration.ofMillis(250), Duration.ofMinutes(1));

  private final ToolsetContext context;
  private final Lazy<Map<String, ProcessGroup>> groups = new Lazy<>(this::loadGroups);
  private final Map<String, Instant> seenEnded = new ConcurrentHashMap<>();

  LocalRunner(ToolsetContext context) {
    this.context = context;
  }

  @Override
  public Optional<ReleaseProblem> converge(Application application, Supplier<Launch> launch) {
    AppConfig config = application.config();
    if (application.wantedCopies() > 0
        && !config.devices().isEmpty()
        && !config.devices().contains(DEVICE)) {
      return Optional.of(
          new ReleaseProblem(
              Cause.NO_DEVICE_FITS,
              "The local runtime has only the device 'local', which is not among its devices. For a"
                  + " fleet, create it with 'runtime: nomad'."));
    }
    List<ProcessGroup> own = of(application.id());
    for (int replica = 0; replica < application.wantedCopies(); replica++) {
      int slot = replica;
      Optional<ProcessGroup> latest =
          own.stream()
              .filter(
                  group ->
                      group.replica() == slot
                          && !group.retired()
                          && group.launch() == application.release().launch())
              .findFirst();
      if (latest.isEmpty() || isDueAgain(latest.get(), config)) {
        Optional<ReleaseProblem> obstacle = start(launch.get(), replica, latest);
        if (obstacle.isPresent()) {
          return obstacle;
        }
      }
    }
    stop(
        of(application.id()).stream()
            .filter(group -> group.replica() >= application.wantedCopies() && !group.retired())
            .toList(),
        config.timeToStop());
    return Optional.empty();
  }

  private boolean isDueAgain(ProcessGroup group, AppConfig config) {
    if (group.isAlive()) {
      return false;
    }
    Instant ended = seenEnded.computeIfAbsent(group.token(), _ -> now());
    return willRestart(group, config)
        && !Elapsed.isUnder(RESTARTS.backoff(quickExitsOf(group) + 1), ended, now());
  }

  /** One that left no status was killed, or lost to a restart of the machine. */
  private boolean willRestart(ProcessGroup group, AppConfig config) {
    return !Files.exists(began(group)) || config.restartsAfter(exitStatus(group).orElse(-1));
  }

  private int quickExitsOf(ProcessGroup group) {
    return Duration.between(group.leaderStarted(), seenEnded.getOrDefault(group.token(), now()))
                .compareTo(STABLE_AFTER)
            > 0
        ? 0
        : group.quickExits() + 1;
  }

  private Optional<ReleaseProblem> start(
      Launch launch, int replica, Optional<ProcessGroup> before) {
    Application application = launch.application();
    Integer first = application.config().port();
    Integer port = first == null ? null : first + replica;
    String token = UUID.randomUUID().toString();
    LocalCommand command = LocalCommand.of(launch, port, token, context.environment());
    List<ProcessGroup> replaced =
        of(application.id()).stream()
            .filter(
                group -> group.replica() == replica || (port != null && port.equals(group.port())))
            .toList();
    Optional<ReleaseProblem> obstacle = command.obstacle().or(() -> portTaken(port, replaced));
    if (obstacle.isPresent()) {
      return obstacle;
    }
    Path log = logOf(application.id(), replica).create();
    Subprocess builder =
        leader(
                statusFile(token),
                application.config().timeToStop(),
                replaced,
                log,
                command.arguments())
            .in(command.folder())
            .variables(command.variables())
            .logTo(log);
    try {
      Process process = builder.start();
      try (OutputStream permission = process.getOutputStream()) {
        save(
            new ProcessGroup(
                token,
                application.id(),
                replica,
                application.release().launch(),
                process.pid(),
                process.info().startInstant().orElseGet(this::now),
                port,
                before.map(group -> group.restarts() + 1).orElse(0),
                before.map(this::quickExitsOf).orElse(0),
                before.flatMap(this::exitStatus).orElse(null),
                false),
            replaced);
        permission.write('\n');
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          new ReleaseProblem(Cause.INVALID, ToolError.io("start the workload", e).getMessage()));
    }
  }

  /** A port that is busy is still free for a copy that replaces whoever may be holding it. */
  private Optional<ReleaseProblem> portTaken(@Nullable Integer port, List<ProcessGroup> replaced) {
    boolean isOurs =
        replaced.stream()
            .anyMatch(
                group ->
                    Objects.equals(group.port(), port)
                        && (group.isAlive()
                            || exitStatus(group).isEmpty()
                            || group.quickExits() == 0));
    return port == null || isOurs || isFree(port)
        ? Optional.empty()
        : Optional.of(
            new ReleaseProblem(
                Cause.PORT_TAKEN,
                "Port "
                    + port
                    + " is already in use on this machine. Stop what listens there, or change"
                    + " port."));
  }

  private Subprocess leader(
      Path status, Duration grace, List<ProcessGroup> replaced, Path log, List<String> command) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                status.toString(),
                String.valueOf(grace.toMillis() / 100),
                replaced.stream().flatMap(group -> group.targets().stream()).collect(joining(" ")),
                log.toString()));
    arguments.addAll(command);
    Path script = Folders.createPrivate(context.folder().resolve("run")).resolve("workload.sh");
    String text = Resources.text(LocalRunner.class, "workload.sh");
    if (!Files.exists(script) || !Texts.read(script, 1 << 16).equals(text)) {
      AtomicFile.write(script, text);
    }
    return Subprocess.of(
            DetachedProcesses.shell(". " + ShellQuoting.quote(script.toString()), arguments))
        .discardOutput();
  }

  /** Starts stopping them, and returns the process that sees it through. */
  private Optional<Process> stop(List<ProcessGroup> stopping, Duration grace) {
    if (stopping.isEmpty()) {
      return Optional.empty();
    }
    try {
      Process stopper =
          leader(statusFile("none"), grace, stopping, Path.of("/dev/null"), List.of()).start();
      try (OutputStream permission = stopper.getOutputStream()) {
        permission.write('\n');
      }
      save(null, stopping);
      return Optional.of(stopper);
    } catch (IOException e) {
      throw ToolError.io("stop the workload", e);
    }
  }

  /** Stops every workload, each in its own time, and returns when all are gone. */
  public int stopAll(Function<Long, Duration> graceOf) {
    List<ProcessGroup> all = List.copyOf(groups.get().values());
    int running = (int) all.stream().filter(ProcessGroup::isAlive).count();
    all.stream().collect(Collectors.groupingBy(ProcessGroup::app)).entrySet().stream()
        .flatMap(app -> stop(app.getValue(), graceOf.apply(app.getKey())).stream())
        .toList()
        .forEach(stopper -> stopper.onExit().join());
    if (Files.isDirectory(context.folder())) {
      all.forEach(this::forget);
    }
    return running;
  }

  @Override
  public List<Instance> instances(Application application) {
    return of(application.id()).stream()
        .filter(group -> !group.retired() || group.isAlive())
        .sorted(Comparator.comparingInt(ProcessGroup::replica))
        .map(
            group -> {
              boolean ended = !group.isAlive();
              Phase phase =
                  ended
                      ? (willRestart(group, application.config()) ? Phase.WAITING : Phase.ENDED)
                      : Files.exists(began(group)) ? Phase.RUNNING : Phase.STARTING;
              return new Instance(
                  group.token(),
                  DEVICE,
                  !group.retired() && group.launch() == application.release().launch(),
                  phase,
                  group.port() == null ? null : "127.0.0.1:" + group.port(),
                  ended ? null : group.pid(),
                  group.restarts(),
                  ended ? exitStatus(group).orElse(null) : group.lastExit(),
                  null);
            })
        .toList();
  }

  @Override
  public void restart(Application application, Instance instance) {
    stop(
        of(application.id()).stream().filter(group -> group.token().equals(instance.id())).toList(),
        application.config().timeToStop());
  }

  @Override
  public void retainOnly(Set<Long> applications) {
    List<ProcessGroup> orphans =
        groups.get().values().stream()
            .filter(group -> !applications.contains(group.app()))
            .toList();
    stop(orphans.stream().filter(group -> !group.retired()).toList(), AppConfig.USUAL_TIME_TO_STOP);
    orphans.forEach(group -> Folders.delete(logOf(group.app(), 0).folder()));
    groups.get().values().stream()
        .filter(group -> group.retired() && !group.isAlive())
        .toList()
        .forEach(this::forget);
  }

  @Override
  public List<Output> logs(Application application, int lines, Map<String, Long> after) {
    return IntStream.range(0, Math.max(1, application.config().copies()))
        .mapToObj(
            replica -> logOf(application.id(), replica).tail("copy " + (replica + 1), lines, after))
        .toList();
  }

  @Override
  public List<Device> devices() {
    return List.of(new Device(DEVICE, DEVICE, AppConfig.RunsOn.LOCAL, "ready", now(), null));
  }

  private List<ProcessGroup> of(long app) {
    return groups.get().values().stream().filter(group -> group.app() == app).toList();
  }

  private Optional<Integer> exitStatus(ProcessGroup group) {
    Path file = statusFile(group.token());
    return Files.exists(file)
        ? Optional.of(Texts.read(file, 64).strip())
            .filter(text -> text.matches("\\d{1,3}"))
            .map(Integer::valueOf)
        : Optional.empty();
  }

  private static boolean isFree(int port) {
    try (ServerSocket _ = new ServerSocket(port, 0, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private void save(@Nullable ProcessGroup started, List<ProcessGroup> retiring) {
    List<ProcessGroup> changed =
        Stream.concat(Stream.ofNullable(started), retiring.stream().map(ProcessGroup::retire))
            .toList();
    context
        .database()
        .change(
            sql ->
                changed.forEach(
                    group ->
                        sql.update(
                            "INSERT INTO app_process (token, process) VALUES (?, ?) ON CONFLICT"
                                + " (token) DO UPDATE SET process = excluded.process",
                            group.token(),
                            Json.compact(group))));
    changed.forEach(group -> groups.get().put(group.token(), group));
  }

  private void forget(ProcessGroup group) {
    context.database().update("DELETE FROM app_process WHERE token = ?", group.token());
    groups.get().remove(group.token());
    seenEnded.remove(group.token());
    List.of(statusFile(group.token()), began(group)).forEach(Folders::delete);
  }

  /** One that was retired just before a kill may never have been signalled, so it is told again. */
  void adopt() {
    stop(
        groups.get().values().stream().filter(group -> group.retired() && group.isAlive()).toList(),
        AppConfig.USUAL_TIME_TO_STOP);
  }

  private Map<String, ProcessGroup> loadGroups() {
    return context
        .database()
        .list(
            "SELECT process FROM app_process",
            row -> Json.read(row.text("process"), ProcessGroup.class))
        .stream()
        .collect(Collectors.toConcurrentMap(ProcessGroup::token, group -> group));
  }

  private LogFile logOf(long app, int replica) {
    return new LogFile(
        context.folder().resolve("logs").resolve(String.valueOf(app)).resolve(replica + ".log"));
  }

  private Path statusFile(String token) {
    return context.folder().resolve("run").resolve(token);
  }

  private Path began(ProcessGroup group) {
    return statusFile(group.token() + ".began");
  }

  /** Real time, since processes live in it whatever clock a test gives. */
  private Instant now() {
    return Instant.now();
  }
}
