package dev.selvedge.apps.run;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.ReleaseStatus;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Starts the supervisor when it is needed, and shuts it down. */
public final class SupervisorControl {
  /** Starts it again after a kill or a crash, but not after it was asked to end. */
  private static final String WATCHDOG =
      "while :; do \"$@\"; case $? in 134|135|137|139) sleep 1;; *) exit;; esac; done";

  private static final Duration TIME_TO_START = Duration.ofSeconds(10);

  record Holder(long pid, String build, Instant since) {}

  private final ToolsetContext context;
  private final Applications applications;

  public SupervisorControl(ToolsetContext context, Applications applications) {
    this.context = context;
    this.applications = applications;
  }

  public boolean isShutDown() {
    return mustEnd() && shutDownMark().toFile().length() == 0;
  }

  /**
   * Every release's supervisor ends at the mark. One that holds text asks only that, and is no
   * shutdown.
   */
  boolean mustEnd() {
    return Files.exists(shutDownMark());
  }

  /**
   * Ends a supervisor that was started before an upgrade, since it would misread what this program
   * writes. Its workloads keep running, and the next one adopts them.
   */
  public void endIfOutdated(Progress progress) {
    if (command().isEmpty()
        || isShutDown()
        || !Files.isDirectory(context.folder())
        || !isRunning()
        || !isOutdated()) {
      return;
    }
    AtomicFile.write(shutDownMark(), "to be replaced");
    try (ProcessLock _ =
        ProcessLock.acquire(
            lockFile(), "Replacing the supervisor of an earlier release", progress)) {
      List.of(context.folder().resolve("started"), shutDownMark()).forEach(Folders::delete);
    }
    ensureRunning();
  }

  /** One that started after this process is the newer of the two, whatever it runs. */
  private boolean isOutdated() {
    if (!Files.exists(holderFile())) {
      return true;
    }
    Holder holder = Json.read(Texts.read(holderFile(), 1 << 16), Holder.class);
    return ProcessHandle.of(holder.pid()).isEmpty()
        || (!holder.build().equals(build())
            && holder
                .since()
                .isBefore(ProcessHandle.current().info().startInstant().orElse(Instant.MAX)));
  }

  /** Each build lies in a folder of its own. */
  static String build() {
    return Path.of(
            URI.create(
                SupervisorControl.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toString()))
        .toString();
  }

  private Path holderFile() {
    return context.folder().resolve("supervisor.json");
  }

  /** Undoes a shutdown, as any change to an application does. */
  public void resume() {
    Folders.createPrivate(context.folder());
    Folders.delete(shutDownMark());
  }

  /** Returns at once; the supervisor takes a moment to come up. */
  public void ensureRunning() {
    Path stamp = context.folder().resolve("started");
    boolean starting =
        Elapsed.isUnder(
            TIME_TO_START, Instant.ofEpochMilli(stamp.toFile().lastModified()), Instant.now());
    if (isShutDown()
        || starting
        || !Files.isDirectory(context.folder())
        || command().isEmpty()
        || isRunning()) {
      return;
    }
    AtomicFile.write(stamp, "");
    forgetHealth();
    try {
      Subprocess.of(DetachedProcesses.shell(WATCHDOG, command()))
          .in(Path.of("/"))
          .variables(context.environment().variables())
          .variables(variables())
          .logTo(context.folder().resolve("supervisor.log"))
          .start()
          .getOutputStream()
          .close();
    } catch (IOException e) {
      throw ToolError.io("start the supervisor", e);
    }
  }

  /** What the last supervisor saw says nothing after a restart of the machine, or a restore. */
  private void forgetHealth() {
    ProcessLock.tryAcquire(lockFile())
        .ifPresent(
            lock -> {
              try (lock) {
                applications.all().stream()
                    .filter(application -> application.state() == Application.State.RUNNING)
                    .forEach(
                        application ->
                            applications.observe(
                                application.id(),
                                new ReleaseStatus(
                                    0, Application.State.DEPLOYING, List.of(), null, null)));
              }
            });
  }

  /** Empty when Selvedge runs inside another program, which then runs the supervisor itself. */
  public List<String> command() {
    return Optional.ofNullable(System.getProperty("selvedge.launcher"))
        .map(launcher -> List.of(launcher, "app", "supervise", "--quiet"))
        .orElse(List.of());
  }

  /** What makes a new process use this very home. */
  public Map<String, String> variables() {
    return new TreeMap<>(
        Map.of(
            "SELVEDGE_HOME",
            String.valueOf(context.folder().getParent()),
            "SELVEDGE_PROFILE",
            "default"));
  }

  /** Runs the loop here. Returns false if another supervisor has the home. */
  public boolean supervise(Progress progress) {
    // Whoever only looks at the lock holds it for an instant, so it is tried for a little while.
    for (int tries = 0; tries < 20; tries++) {
      Optional<ProcessLock> lock = ProcessLock.tryAcquire(lockFile());
      if (lock.isPresent()) {
        try (ProcessLock _ = lock.get()) {
          AtomicFile.write(
              holderFile(),
              Json.compact(new Holder(ProcessHandle.current().pid(), build(), Instant.now())));
          Folders.delete(context.folder().resolve("started"));
          if (!isShutDown() && mustEnd()) {
            Folders.delete(shutDownMark());
          }
          new Supervisor(context, applications, this).run(progress);
          return true;
        }
      }
      progress.pause("Waiting for the supervisor's lock", Duration.ofMillis(50));
    }
    return false;
  }

  /** Stops the supervisor, and then the local workloads. Returns how many were running. */
  public int shutDown(Progress progress) {
    if (!Files.isDirectory(context.folder())) {
      return 0;
    }
    AtomicFile.write(shutDownMark(), "");
    try (ProcessLock _ =
        ProcessLock.acquire(lockFile(), "Waiting for the supervisor to end", progress)) {
      progress.report("Stopping workloads", 0, 0);
      Folders.delete(context.folder().resolve("started"));
      Function<Long, Duration> graceOf =
          id ->
              applications
                  .find(String.valueOf(id))
                  .map(application -> application.config().timeToStop())
                  .orElse(AppConfig.USUAL_TIME_TO_STOP);
      Runners runners = new Runners(context);
      int stopped = runners.local().stopAll(graceOf) + runners.compose().stopAll(graceOf);
      if (applications.all().stream()
          .noneMatch(
              application ->
                  application.config().runsOn() == AppConfig.RunsOn.NOMAD
                      && !application.config().hostnames().isEmpty())) {
        new ManagedCaddy(context).stop();
      }
      applications.all().stream()
          .filter(application -> application.config().runsOn() == AppConfig.RunsOn.LOCAL)
          .forEach(
              application ->
                  applications.observe(
                      application.id(),
                      new ReleaseStatus(0, Application.State.STOPPED, List.of(), null, null)));
      return stopped;
    }
  }

  /** How an application stands, given that a shutdown stops everything local. */
  public Application.State stateOf(Application application) {
    return application.current().isEmpty()
            && application.config().runsOn() == AppConfig.RunsOn.LOCAL
            && isShutDown()
        ? Application.State.STOPPED
        : application.state();
  }

  /** Whether a supervisor will see to a change, so that its outcome can be waited for. */
  public boolean isAttended() {
    return !isShutDown()
        && Files.isDirectory(context.folder())
        && (!command().isEmpty() || isRunning());
  }

  private boolean isRunning() {
    Optional<ProcessLock> free = ProcessLock.tryAcquire(lockFile());
    free.ifPresent(ProcessLock::close);
    return free.isEmpty();
  }

  private Path lockFile() {
    return context.folder().resolve("supervisor.lock");
  }

  private Path shutDownMark() {
    return context.folder().resolve("shut-down");
  }
}
