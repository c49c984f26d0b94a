package dev.selvedge.apps.run;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Application.State;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Release;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.apps.store.ReleaseStatus;
import dev.selvedge.formats.time.Elapsed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks after one release: keeps it running, judges it, and rolls it back if it never works. */
final class ReleaseMonitor {
  private static final int RESTARTS_OF_A_LOOP = 2;

  private final ToolsetContext context;
  private final Applications applications;
  private final Application application;
  private final Runners runners;
  private final Runner runner;
  private final HealthChecks health = new HealthChecks();
  private final Diagnosis diagnosis;
  private final Handover handover;
  private Instant begun = Elapsed.steadyNow();
  private Release.Standing standing;
  private @Nullable List<Instance> seen;
  private @Nullable ReleaseStatus last;
  private int restartsAtFirst = -1;
  private boolean tidied;

  ReleaseMonitor(
      ToolsetContext context,
      Applications applications,
      Application application,
      Runners runners,
      Caddy caddy) {
    this.context = context;
    this.applications = applications;
    this.application = application;
    this.runners = runners;
    this.runner = runners.of(application);
    this.standing = application.release().standing();
    this.diagnosis = new Diagnosis(applications, application, runner);
    this.handover = new Handover(application, runner, caddy, health, diagnosis);
  }

  long version() {
    return application.release().version();
  }

  /** Whether things stand as they will, so that they need looking at less often. */
  boolean isSettled() {
    return last != null && last.state() != State.DEPLOYING && last.state() != State.DEGRADED;
  }

  void check() {
    try {
      List<Instance> before = seen;
      if (before == null) {
        before = look();
        handover.route(before);
      }
      Optional<ReleaseProblem> obstacle = missingSecret();
      if (obstacle.isEmpty()) {
        obstacle = advance(before);
      }
      List<Instance> instances = look();
      conclude(instances, obstacle, handover.route(instances));
    } catch (ToolError e) {
      // The release is not to blame for its runtime, so its time to start begins again.
      begun = Elapsed.steadyNow();
      seen = null;
      publish(
          new ReleaseStatus(
              version(),
              standing == Release.Standing.HEALTHY ? State.DEGRADED : State.DEPLOYING,
              List.of(),
              new ReleaseProblem(
                  Cause.RUNTIME_UNREACHABLE,
                  applications.maskFor(application.id()).apply(e.getMessage())),
              null));
    }
  }

  private List<Instance> look() {
    List<Instance> instances = runner.instances(application);
    health
        .update(instances, application.config())
        .forEach(hung -> runner.restart(application, hung));
    seen = instances;
    return instances;
  }

  private Optional<ReleaseProblem> advance(List<Instance> instances) {
    Optional<ReleaseProblem> problem = handover.step(instances, this::launch);
    boolean waits = handover.isWaiting() || runners.isStoppingOtherKind(application);
    if (!waits) {
      problem = runner.converge(application, this::launch);
    }
    // Its time to start counts from when it could, and Compose returns only once it has.
    if (waits
        || (application.config().compose() != null
            && instances.stream().noneMatch(each -> each.current() && !each.standIn()))) {
      begun = Elapsed.steadyNow();
    }
    return problem;
  }

  /** Only a start needs the secrets, so one that is deleted later stops nothing that runs. */
  private Optional<ReleaseProblem> missingSecret() {
    boolean running = last != null && last.state() == State.RUNNING;
    return running || application.wantedCopies() == 0
        ? Optional.empty()
        : application.config().secrets().values().stream()
            .filter(name -> context.secrets().find(name).isEmpty())
            .findFirst()
            .map(
                name ->
                    new ReleaseProblem(
                        Cause.SECRET_MISSING,
                        "The secret '"
                            + name
                            + "' is not set. Set it with `selvedge secret set "
                            + name
                            + "`."));
  }

  private Runner.Launch launch() {
    AppConfig revealed = applications.reveal(application.id(), application.release());
    Map<String, String> variables =
        application.wantedCopies() > 0 ? applications.variablesOf(revealed) : revealed.env();
    applications.rememberValues(application.id(), variables);
    return new Runner.Launch(application, variables);
  }

  private void conclude(
      List<Instance> instances, Optional<ReleaseProblem> obstacle, Caddy.Routing routing) {
    List<Instance> current =
        instances.stream().filter(instance -> instance.current() && !instance.standIn()).toList();
    int wanted = application.wantedCopies();
    boolean completed =
        wanted > 0
            && current.size() >= wanted
            && current.stream()
                .allMatch(
                    instance ->
                        instance.phase() == Phase.ENDED
                            && Integer.valueOf(0).equals(instance.exitStatus()));
    boolean works =
        completed || (wanted > 0 && current.stream().filter(health::passes).count() >= wanted);
    Optional<ReleaseProblem> problem =
        works || wanted == 0 ? Optional.empty() : obstacle.or(() -> diagnose(current));
    State state;
    if (wanted == 0) {
      state =
          instances.stream().anyMatch(instance -> instance.phase() == Phase.RUNNING)
              ? State.DEPLOYING
              : State.STOPPED;
    } else if (works) {
      judge(Release.Standing.HEALTHY, null);
      problem = routing.problem().map(why -> new ReleaseProblem(Cause.NOT_ROUTED, why));
      state =
          completed
              ? State.COMPLETED
              : instances.stream().anyMatch(Instance::standIn)
                  ? State.DEPLOYING
                  : problem.isPresent() ? State.DEGRADED : State.RUNNING;
    } else if (standing == Release.Standing.HEALTHY) {
      state =
          last == null || (problem.isEmpty() && last.state() == State.DEPLOYING)
              ? State.DEPLOYING
              : State.DEGRADED;
    } else {
      if (problem.isPresent() && standing == Release.Standing.UNPROVEN) {
        report(State.DEPLOYING, instances, null, routing);
        if (fail(problem.get())) {
          return;
        }
      }
      state = standing == Release.Standing.FAILED ? State.FAILED : State.DEPLOYING;
      problem =
          problem.or(
              () ->
                  Optional.ofNullable(last)
                      .map(ReleaseStatus::problem)
                      .filter(_ -> standing == Release.Standing.FAILED));
    }
    report(state, instances, problem.orElse(null), routing);
    if (!tidied && isSettled() && instances.stream().allMatch(Instance::current)) {
      tidied = new Cleanup(context, applications, runners).tidy(application);
    }
  }

  private void report(
      State state,
      List<Instance> instances,
      @Nullable ReleaseProblem problem,
      Caddy.Routing routing) {
    publish(
        new ReleaseStatus(
            version(),
            state,
            instances.stream()
                .map(
                    instance ->
                        new ReleaseStatus.Copy(
                            instance.device(),
                            instance.current(),
                            instance.phase() == Phase.RUNNING,
                            health.passes(instance),
                            instance.address(),
                            instance.pid(),
                            instance.restarts()))
                .toList(),
            problem,
            routing.note().orElse(null)));
  }

  private Optional<ReleaseProblem> diagnose(List<Instance> current) {
    int restarts = current.stream().mapToInt(Instance::restarts).max().orElse(0);
    restartsAtFirst =
        restartsAtFirst < 0 || restarts < restartsAtFirst ? restarts : restartsAtFirst;
    Optional<ReleaseProblem> known =
        current.stream()
            .map(Instance::trouble)
            .filter(Objects::nonNull)
            .findFirst()
            .or(
                () ->
                    current.stream()
                        .filter(
                            instance ->
                                instance.phase() == Phase.ENDED
                                    || (instance.restarts() - restartsAtFirst >= RESTARTS_OF_A_LOOP
                                        && instance.phase() != Phase.RUNNING))
                        .findFirst()
                        .map(diagnosis::ofExit));
    // The copies before it may still be taking their time to stop.
    boolean isFirstStart =
        current.isEmpty()
            || current.stream()
                .anyMatch(
                    instance -> instance.phase() == Phase.STARTING && instance.restarts() == 0);
    AppConfig config = application.config();
    if (known.isPresent()
        || Elapsed.isUnder(
            config.timeToStart().plus(isFirstStart ? config.timeToStop() : Duration.ZERO),
            begun,
            Elapsed.steadyNow())) {
      return known;
    }
    Optional<String> why =
        current.stream().flatMap(instance -> health.failureOf(instance).stream()).findFirst();
    return why.isPresent() || current.stream().noneMatch(health::answers)
        ? Optional.of(diagnosis.ofHealth(why, false))
        : Optional.empty();
  }

  /**
   * Marks the release as failed and, in the same transaction, rolls it back. Says whether it did.
   */
  private boolean fail(ReleaseProblem problem) {
    return applications.exclusively(
        () -> {
          judge(Release.Standing.FAILED, problem);
          return new AutomaticRollback(applications).from(application);
        });
  }

  private void judge(Release.Standing verdict, @Nullable ReleaseProblem failure) {
    if (standing != verdict) {
      applications.judge(application.id(), version(), verdict, failure);
      standing = verdict;
    }
  }

  private void publish(ReleaseStatus observation) {
    if (!observation.equals(last)) {
      applications.observe(application.id(), observation);
      last = observation;
    }
  }
}
