package dev.selvedge.apps.run;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.io.file.Folders;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The loop that monitors every application. One runs for each home, under a lock. */
public final class Supervisor {
  private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int TICKS_WHEN_SETTLED = 5;

  private final ToolsetContext context;
  private final Applications applications;
  private final SupervisorControl supervision;
  private final Runners runners;
  private final Caddy caddy;
  private final Map<Long, ReleaseMonitor> monitors = new HashMap<>();
  private final Map<Long, Future<?>> busy = new HashMap<>();

  private String revision = "";

  public Supervisor(
      ToolsetContext context, Applications applications, SupervisorControl supervision) {
    this.context = context;
    this.applications = applications;
    this.supervision = supervision;
    this.runners = new Runners(context);
    this.caddy = new Caddy(context);
  }

  /** Returns at a shutdown. Workloads are left running, unless their home has been deleted. */
  public void run(Progress progress) {
    runners.local().adopt();
    try (caddy;
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (long tick = 0; !supervision.mustEnd() && Files.isDirectory(context.folder()); tick++) {
        boolean everything = tick % TICKS_WHEN_SETTLED == 0;
        guarded(this::follow);
        // Each application has its own thread, so one that is slow to answer holds up no other.
        monitors.forEach(
            (id, monitor) -> {
              if (!isBusy(id) && (everything || !monitor.isSettled())) {
                busy.put(id, threads.submit(() -> guarded(monitor::check)));
              }
            });
        if (everything && !isBusy(0L)) {
          busy.values().removeIf(Future::isDone);
          Set<Long> present =
              Stream.concat(monitors.keySet().stream(), busy.keySet().stream())
                  .collect(Collectors.toSet());
          guarded(() -> runners.local().retainOnly(present));
          busy.put(0L, threads.submit(this::removeRemoteLeftovers));
        }
        Progress.NONE.pause("", TICK);
        progress.checkCancelled();
      }
    }
    if (!Files.isDirectory(context.folder())) {
      runners.local().stopAll(_ -> AppConfig.USUAL_TIME_TO_STOP);
      Folders.delete(context.folder());
    }
  }

  private boolean isBusy(long id) {
    return busy.containsKey(id) && !busy.get(id).isDone();
  }

  private void follow() {
    String now = applications.revision();
    if (now.equals(revision)) {
      return;
    }
    List<Application> all = applications.all();
    monitors.keySet().retainAll(all.stream().map(Application::id).collect(Collectors.toSet()));
    for (Application application : all) {
      monitors.compute(
          application.id(),
          (_, known) ->
              known != null && known.version() == application.release().version()
                  ? known
                  : new ReleaseMonitor(context, applications, application, runners, caddy));
    }
    revision = now;
  }

  /** Reads what should exist afresh, since an application may have been made a moment ago. */
  private void removeRemoteLeftovers() {
    guarded(
        () ->
            runners
                .compose()
                .retainOnly(
                    applications.all().stream().map(Application::id).collect(Collectors.toSet())));
    if (context.database().number("SELECT count(*) FROM app_remote") > 0) {
      guarded(
          () ->
              runners
                  .nomad()
                  .retainOnly(
                      applications.all().stream()
                          .map(Application::id)
                          .collect(Collectors.toSet())));
      guarded(
          () ->
              caddy.retainOnly(
                  applications.all().stream()
                      .filter(application -> !application.config().hostnames().isEmpty())
                      .map(Application::id)
                      .collect(Collectors.toSet())));
    }
  }

  /** Whatever fails is tried again at the next tick, and must not end the loop. */
  private static void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      log.warn("The supervisor will try again: {}", CredentialRedactor.redact(e.toString()));
    }
  }
}
