package dev.selvedge.apps.run;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.io.retry.Retry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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
  private final ProcessGroups groups;
  private final Map<String, Instant> seenEnded = new ConcurrentHashMap<>();

  LocalRunner(ToolsetContext context) {
    this.context = context;
    this.groups = new ProcessGroups(context);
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
    List<ProcessGroup> own = groups.of(application.id());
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
        // Files that the release before wrote can be moved only once it has ended.
        List<ProcessGroup> elsewhere =
            own.stream()
                .filter(
                    group ->
                        group.replica() != ProcessGroup.STAND_IN
                            && group.folder() != null
                            && !group.folder().equals(folderOf(application))
                            && group.isAlive())
                .toList();
        if (!elsewhere.isEmpty()) {
          Optional<ReleaseProblem> obstacle =
              obstacle(launch.get(), portOf(config, replica), elsewhere);
          groups.stop(
              elsewhere.stream().filter(group -> obstacle.isEmpty() && !group.retired()).toList(),
              config.timeToStop());
          return obstacle;
        }
        Optional<ReleaseProblem> obstacle = start(launch.get(), replica, latest);
        if (obstacle.isPresent()) {
          return obstacle;
        }
      }
    }
    groups.stop(
        groups.of(application.id()).stream()
            .filter(group -> group.replica() >= application.wantedCopies() && !group.retired())
            .toList(),
        config.timeToStop());
    return Optional.empty();
  }

  @Override
  public boolean canOverlap(Application application) {
    ReleaseFolders folders = foldersOf(application);
    return foldersInUse(application.id()).stream()
        .allMatch(
            folder ->
                folder.equals(folderOf(application))
                    || !folders.hasDataToMove(folder, application.config()));
  }

  @Override
  public Optional<ReleaseProblem> startStandIn(Launch launch) {
    Folders.delete(logOf(launch.application().id(), ProcessGroup.STAND_IN).file());
    return start(launch, ProcessGroup.STAND_IN, Optional.empty());
  }

  @Override
  public void stopStandIn(Application application, Instance instance) {
    groups.stop(
        groups.of(application.id()).stream()
            .filter(group -> group.token().equals(instance.id()) && !group.retired())
            .toList(),
        application.config().timeToStop());
  }

  @Override
  public Set<String> foldersInUse(long application) {
    return groups.of(application).stream()
        .filter(ProcessGroup::isAlive)
        .map(ProcessGroup::folder)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  /** Whether anything of an application is left here. */
  public boolean hasProcesses(long application) {
    return groups.of(application).stream().anyMatch(ProcessGroup::isAlive);
  }

  /** Stops all its copies, for when Compose takes it over. */
  void stop(Application application) {
    groups.stop(
        groups.of(application.id()).stream().filter(group -> !group.retired()).toList(),
        application.config().timeToStop());
  }

  private ReleaseFolders foldersOf(Application application) {
    return new ReleaseFolders(context, application.location().storage());
  }

  private static @Nullable String folderOf(Application application) {
    return Optional.ofNullable(application.release().code()).flatMap(Code::folder).orElse(null);
  }

  private static @Nullable Integer portOf(AppConfig config, int replica) {
    Integer first = config.port();
    if (replica == ProcessGroup.STAND_IN || (first == null && config.staticFolder() != null)) {
      return Ports.free();
    }
    return first == null ? null : first + replica;
  }

  private Optional<ReleaseProblem> obstacle(
      Launch launch, @Nullable Integer port, List<ProcessGroup> replaced) {
    Application application = launch.application();
    if (application.config().image() != null && ContainerEngine.find(context).isEmpty()) {
      return Optional.of(
          new ReleaseProblem(
              Cause.COMMAND_MISSING,
              "An image needs podman or docker on the supervisor's PATH. Install one."));
    }
    Optional.ofNullable(application.release().code()).ifPresent(foldersOf(application)::writeOut);
    return LocalCommand.of(launch, port, "", context)
        .obstacle()
        .or(() -> portTaken(port, replaced));
  }

  private void attachData(Application application) {
    Code code = application.release().code();
    if (code != null && code.folder().isPresent()) {
      foldersOf(application).attachData(code, application.config(), foldersInUse(application.id()));
    } else if (application.config().image() == null) {
      Volumes volumes = new Volumes(context);
      for (String volume : application.config().volumes().keySet()) {
        volumes.register(application.location().storage(), volume, null);
        Folders.createPrivate(volumes.folder(application.location().storage(), volume));
      }
    }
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
    return !Files.exists(groups.began(group))
        || config.restartsAfter(groups.exitStatus(group).orElse(-1));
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
    Integer port = portOf(application.config(), replica);
    String token = UUID.randomUUID().toString();

    List<ProcessGroup> replaced =
        groups.of(application.id()).stream()
            .filter(
                group -> group.replica() == replica || (port != null && port.equals(group.port())))
            .toList();
    Optional<ReleaseProblem> obstacle = obstacle(launch, port, replaced);
    if (obstacle.isPresent()) {
      return obstacle;
    }
    attachData(application);
    LocalCommand command = LocalCommand.of(launch, port, token, context);
    if (!command.stopScript().isEmpty()) {
      AtomicFile.write(groups.stopScript(token), command.stopScript());
    }
    Path log = logOf(application.id(), replica).create();
    Subprocess builder =
        groups
            .leader(
                groups.statusFile(token),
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
        groups.save(
            new ProcessGroup(
                token,
                application.id(),
                replica,
                application.release().launch(),
                process.pid(),
                process.info().startInstant().orElseGet(this::now),
                port,
                folderOf(application),
                before.map(group -> group.restarts() + 1).orElse(0),
                before.map(this::quickExitsOf).orElse(0),
                before.flatMap(groups::exitStatus).orElse(null),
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
                            || groups.exitStatus(group).isEmpty()
                            || group.quickExits() == 0));
    return port == null || isOurs || Ports.isFree(port)
        ? Optional.empty()
        : Optional.of(
            new ReleaseProblem(
                Cause.PORT_TAKEN,
                "Port "
                    + port
                    + " is already in use on this machine. Stop what listens there, or change"
                    + " port."));
  }

  @Override
  public List<Instance> instances(Application application) {
    return groups.of(application.id()).stream()
        .filter(group -> !group.retired() || group.isAlive())
        .sorted(Comparator.comparingInt(ProcessGroup::replica))
        .map(
            group -> {
              boolean ended = !group.isAlive();
              Phase phase =
                  ended
                      ? (willRestart(group, application.config()) ? Phase.WAITING : Phase.ENDED)
                      : Files.exists(groups.began(group)) ? Phase.RUNNING : Phase.STARTING;
              return new Instance(
                  group.token(),
                  DEVICE,
                  !group.retired() && group.launch() == application.release().launch(),
                  phase,
                  group.port() == null ? null : "127.0.0.1:" + group.port(),
                  ended ? null : group.pid(),
                  group.restarts(),
                  ended ? groups.exitStatus(group).orElse(null) : group.lastExit(),
                  null,
                  group.replica() == ProcessGroup.STAND_IN);
            })
        .toList();
  }

  @Override
  public void restart(Application application, Instance instance) {
    groups.stop(
        groups.of(application.id()).stream()
            .filter(group -> group.token().equals(instance.id()))
            .toList(),
        application.config().timeToStop());
  }

  @Override
  public void retainOnly(Set<Long> applications) {
    List<ProcessGroup> orphans =
        groups.all().stream().filter(group -> !applications.contains(group.app())).toList();
    groups.stop(
        orphans.stream().filter(group -> !group.retired()).toList(), AppConfig.USUAL_TIME_TO_STOP);
    orphans.forEach(group -> Folders.delete(logOf(group.app(), 0).folder()));
    groups.forgetEnded().forEach(seenEnded::remove);
  }

  @Override
  public List<Output> logs(Application application, int lines, Map<String, Long> after) {
    return IntStream.range(ProcessGroup.STAND_IN, Math.max(1, application.config().copies()))
        .filter(replica -> replica >= 0 || Files.exists(logOf(application.id(), replica).file()))
        .mapToObj(
            replica ->
                logOf(application.id(), replica)
                    .tail(replica < 0 ? STAND_IN : "copy " + (replica + 1), lines, after))
        .sorted(Comparator.comparing(output -> output.stream().equals(STAND_IN)))
        .toList();
  }

  @Override
  public List<Device> devices() {
    return List.of(new Device(DEVICE, DEVICE, AppConfig.RunsOn.LOCAL, "ready", now(), null));
  }

  private LogFile logOf(long app, int replica) {
    return new LogFile(
        context.folder().resolve("logs").resolve(String.valueOf(app)).resolve(replica + ".log"));
  }

  /** Real time, since processes live in it whatever clock a test gives. */
  private Instant now() {
    return Instant.now();
  }

  /** Stops every workload, each in its own time, and returns when all are gone. */
  public int stopAll(Function<Long, Duration> graceOf) {
    return groups.stopAll(graceOf);
  }

  void adopt() {
    groups.adopt();
  }
}
