package dev.selvedge.apps.tools;

import dev.selvedge.api.Call;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Caddy;
import dev.selvedge.apps.run.Ports;
import dev.selvedge.apps.run.SupervisorControl;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Application.State;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Release;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseStatus;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.BestEffortWrite;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells how an application stands, and waits for a deploy to settle. */
record StatusReader(
    ToolsetContext context, Applications applications, SupervisorControl supervision) {
  /** A stand-in, the copies and a rollback may each take the time to start and to stop. */
  private static final int STARTS_IN_A_DEPLOY = 3;

  private static final Duration SPARE = Duration.ofMinutes(3);

  /** A runtime that stays out of reach this long is the answer. */
  private static final Duration UNREACHABLE = Duration.ofSeconds(15);

  /**
   * Empty where nobody waits: for a model, which asks for the status itself, or with no supervisor.
   */
  Optional<AppStatus> afterDeploy(String name, boolean noWait, Call call) {
    if (noWait || call.caller().isModel() || !supervision.isAttended()) {
      return Optional.empty();
    }
    AppConfig config = applications.get(name).config();
    return Optional.of(
        read(
            name,
            config
                .timeToStart()
                .plus(config.timeToStop())
                .multipliedBy(STARTS_IN_A_DEPLOY)
                .plus(SPARE),
            call.progress(),
            UNREACHABLE));
  }

  AppStatus read(String name, Duration wait, Progress progress) {
    return read(name, wait, progress, wait);
  }

  private AppStatus read(String name, Duration wait, Progress progress, Duration whileUnreachable) {
    BestEffortWrite.attempt(supervision::ensureRunning);
    Instant begun = Elapsed.steadyNow();
    Application application = applications.get(name);
    boolean routeLost = hasLostRoute(application);
    while ((routeLost || supervision.stateOf(application) == State.DEPLOYING)
        && Elapsed.isUnder(
            application.current().map(ReleaseStatus::problem).isPresent() ? whileUnreachable : wait,
            begun,
            Elapsed.steadyNow())) {
      progress.pause("Waiting for " + application.config().name(), Duration.ofMillis(100));
      application = applications.get(String.valueOf(application.id()));
      routeLost = hasLostRoute(application);
    }
    Release release = application.release();
    AppStatus.Failure lastFailure =
        release.story().kind() != Release.Kind.AUTOMATIC_ROLLBACK
            ? null
            : applications
                .release(application.id(), release.version() - 1)
                .map(Release::failure)
                .map(problem -> new AppStatus.Failure(release.version() - 1, problem))
                .orElse(null);
    Optional<ReleaseStatus> seen = application.current();
    State state = routeLost ? State.DEGRADED : supervision.stateOf(application);
    return new AppStatus(
        application.config().name(),
        release.version(),
        state,
        release.code() == null ? null : release.code().label(),
        seen.map(ReleaseStatus::copies).orElse(List.of()),
        routeLost
            ? new ReleaseProblem(
                ReleaseProblem.Cause.NOT_ROUTED,
                "Caddy does not have its route. The supervisor puts it back within a second of"
                    + " Caddy answering.")
            : seen.map(ReleaseStatus::problem).orElse(null),
        lastFailure,
        noteOn(application, state, lastFailure),
        !wait.isZero());
  }

  private boolean hasLostRoute(Application application) {
    return supervision.stateOf(application) == State.RUNNING
        && new Caddy(context).hasLost(application);
  }

  private @Nullable String noteOn(
      Application application, State state, AppStatus.@Nullable Failure lastFailure) {
    if (supervision.isShutDown()) {
      return "The supervisor is shut down. Any change or redeploy starts it again.";
    }
    if (application.stopped()) {
      return "`selvedge app redeploy " + application.config().name() + "` starts it again.";
    }
    boolean holdsNoCode =
        application.release().code() == null && application.config().image() == null;
    if (state == State.FAILED && holdsNoCode && application.release().version() > 1) {
      return "It runs in its own folder, so no release holds its earlier code. Stop it, and give"
          + " it `source: .`, to have each release hold it.";
    }
    if (lastFailure != null) {
      return "Version "
          + lastFailure.version()
          + " failed, and "
          + (state == State.FAILED
              ? "so did going back to the release before it."
              : "was rolled back automatically.");
    }
    return unguardedPort(application)
        .map(
            port ->
                "It listens on port "
                    + port
                    + " of every address, where `access` does not guard it. Have it listen on"
                    + " $HOST, which is 127.0.0.1.")
        .or(() -> application.current().map(ReleaseStatus::routing))
        .orElse(null);
  }

  private static Optional<Integer> unguardedPort(Application application) {
    AppConfig config = application.config();
    return Optional.ofNullable(config.port())
        .filter(
            port ->
                !config.whoMayEnter().isOpen()
                    && config.runsOn() == AppConfig.RunsOn.LOCAL
                    && Ports.isOpenToNetwork(port));
  }
}
