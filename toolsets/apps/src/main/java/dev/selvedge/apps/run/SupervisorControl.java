package dev.selvedge.apps.run;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.ReleaseStatus;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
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

  private final ToolsetContext context;
  private final Applications applications;

  public SupervisorControl(ToolsetContext context, Applications applications) {
    this.context = context;
    this.applications = applications;
  }

  public boolean isShutDown() {
    return Files.exists(shutDownMark());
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
          Folders.delete(context.folder().resolve("started"));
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
