package dev.selvedge.apps.run;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.ImpactClassifier;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Application.State;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.EnvValueRedactor;
import dev.selvedge.apps.store.Release;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.apps.store.ReleaseStatus;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks after one release: keeps it running, judges it, and rolls it back if it never works. */
final class ReleaseMonitor {
  private static final int RESTARTS_OF_A_LOOP = 2;
  private static final int LOG_LINES = 20;
  private static final int HISTORY_SEARCHED = 200;
  private static final Pattern PORT_IN_USE =
      Pattern.compile("(?i)address already in use|EADDRINUSE|port is already allocated");

  private final ToolsetContext context;
  private final Applications applications;
  private final Application application;
  private final Runner runner;
  private final Caddy caddy;
  private final Map<String, HealthCheck> checks = new HashMap<>();
  private Instant begun = Elapsed.steadyNow();
  private Release.Standing standing;
  private @Nullable ReleaseStatus last;
  private int restartsAtFirst = -1;

  ReleaseMonitor(
      ToolsetContext context,
      Applications applications,
      Application application,
      Runner runner,
      Caddy caddy) {
    this.context = context;
    this.applications = applications;
    this.application = application;
    this.runner = runner;
    this.caddy = caddy;
    this.standing = application.release().standing();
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
      Optional<ReleaseProblem> obstacle =
          missingSecret().or(() -> runner.converge(application, this::launch));
      List<Instance> instances = runner.instances(application);
      checkHealth(instances);
      conclude(instances, obstacle);
    } catch (ToolError e) {
      // The release is not to blame for its runtime, so its time to start begins again.
      begun = Elapsed.steadyNow();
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
    Map<String, String> variables =
        new HashMap<>(applications.reveal(application.id(), application.release()).env());
    if (application.wantedCopies() > 0) {
      application
          .config()
          .secrets()
          .forEach((variable, name) -> variables.put(variable, context.secrets().require(name)));
    }
    applications.rememberValues(application.id(), variables);
    return new Runner.Launch(application, variables);
  }

  private void checkHealth(List<Instance> instances) {
    List<Instance> running =
        instances.stream().filter(instance -> instance.phase() == Phase.RUNNING).toList();
    checks.keySet().retainAll(running.stream().map(Instance::id).toList());
    for (Instance instance : running) {
      HealthCheck check = checks.computeIfAbsent(instance.id(), _ -> new HealthCheck());
      check.update(instance.address(), application.config());
      if (check.hasHung() && instance.current() && application.config().restartsAfter(1)) {
        runner.restart(application, instance);
        checks.remove(instance.id());
      }
    }
  }

  private boolean holds(Instance instance, Predicate<HealthCheck> condition) {
    return Optional.ofNullable(checks.get(instance.id())).filter(condition).isPresent();
  }

  private void conclude(List<Instance> instances, Optional<ReleaseProblem> obstacle) {
    List<Instance> current = instances.stream().filter(Instance::current).toList();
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
        completed
            || (wanted > 0
                && current.stream().filter(instance -> holds(instance, HealthCheck::passes)).count()
                    >= wanted);
    Optional<ReleaseProblem> problem =
        works || wanted == 0 ? Optional.empty() : obstacle.or(() -> diagnose(current));
    State state;
    if (wanted == 0) {
      state =
          instances.stream().anyMatch(instance -> instance.phase() == Phase.RUNNING)
              ? State.DEPLOYING
              : State.STOPPED;
    } else if (works) {
      state = completed ? State.COMPLETED : State.RUNNING;
      judge(Release.Standing.HEALTHY, null);
    } else if (standing == Release.Standing.HEALTHY) {
      state =
          last == null || (problem.isEmpty() && last.state() == State.DEPLOYING)
              ? State.DEPLOYING
              : State.DEGRADED;
    } else {
      if (problem.isPresent() && standing == Release.Standing.UNPROVEN && fail(problem.get())) {
        return;
      }
      state = standing == Release.Standing.FAILED ? State.FAILED : State.DEPLOYING;
      problem =
          problem.or(
              () ->
                  Optional.ofNullable(last)
                      .map(ReleaseStatus::problem)
                      .filter(_ -> standing == Release.Standing.FAILED));
    }
    report(state, instances, problem.orElse(null));
  }

  /** Routes its hostnames to the copies that answer, and stores how it stands. */
  private void report(State state, List<Instance> instances, @Nullable ReleaseProblem problem) {
    String routing =
        caddy
            .route(
                application,
                instances.stream()
                    .filter(instance -> holds(instance, HealthCheck::answers))
                    .map(Instance::address)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList())
            .orElse(null);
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
                            holds(instance, HealthCheck::passes),
                            instance.address(),
                            instance.pid(),
                            instance.restarts()))
                .toList(),
            problem,
            routing));
  }

  private Optional<ReleaseProblem> diagnose(List<Instance> current) {
    int restarts = current.stream().mapToInt(Instance::restarts).max().orElse(0);
    restartsAtFirst =
        restartsAtFirst < 0 || restarts < restartsAtFirst ? restarts : restartsAtFirst;
    Optional<ReleaseProblem> known =
        current.stream().map(Instance::trouble).filter(Objects::nonNull).findFirst();
    Optional<Instance> crashing =
        current.stream()
            .filter(
                instance ->
                    instance.phase() == Phase.ENDED
                        || (instance.restarts() - restartsAtFirst >= RESTARTS_OF_A_LOOP
                            && instance.phase() != Phase.RUNNING))
            .findFirst();
    if (known.isPresent()) {
      return known;
    }
    if (crashing.isPresent()) {
      return Optional.of(explainExit(crashing.get()));
    }
    if (current.stream()
            .anyMatch(instance -> instance.phase() == Phase.STARTING && instance.restarts() == 0)
        && Duration.between(begun, Elapsed.steadyNow())
                .compareTo(
                    application.config().timeToStop().plus(application.config().timeToStart()))
            < 0) {
      return Optional.empty();
    }
    Optional<String> why =
        checks.values().stream().flatMap(check -> check.failure().stream()).findFirst();
    boolean overdue =
        Duration.between(begun, Elapsed.steadyNow()).compareTo(application.config().timeToStart())
            > 0;
    return overdue && (why.isPresent() || checks.isEmpty())
        ? Optional.of(
            new ReleaseProblem(
                Cause.UNHEALTHY,
                "Its health check does not pass: "
                    + why.orElse("it is not running")
                    + ". Check that it listens on $PORT, and health.path.",
                lastLines()))
        : Optional.empty();
  }

  private ReleaseProblem explainExit(Instance instance) {
    List<String> lines = lastLines();
    if (lines.stream().anyMatch(PORT_IN_USE.asPredicate())) {
      return new ReleaseProblem(
          Cause.PORT_TAKEN,
          "It exits because its port is already in use. Stop what listens there, or change port.",
          lines);
    }
    boolean notFound = Integer.valueOf(127).equals(instance.exitStatus());
    return new ReleaseProblem(
        notFound ? Cause.COMMAND_MISSING : Cause.CRASH_LOOP,
        (instance.phase() == Phase.ENDED ? "It exited" : "It keeps exiting")
            + (instance.exitStatus() == null ? "" : ", with status " + instance.exitStatus())
            + (notFound
                ? ", which means that a command was not found."
                : ". Its last log lines may say why."),
        lines);
  }

  private List<String> lastLines() {
    EnvValueRedactor mask = applications.maskFor(application.id());
    List<String> lines =
        runner.logs(application, LOG_LINES, Map.of()).stream()
            .flatMap(output -> mask.apply(output.text()).lines())
            .map(line -> Texts.shorten(line, 500))
            .toList();
    return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
  }

  /**
   * Marks the release as failed and, in the same transaction, rolls it back. Says whether it did.
   */
  private boolean fail(ReleaseProblem problem) {
    return applications.exclusively(
        () -> {
          judge(Release.Standing.FAILED, problem);
          Optional<Application> now =
              applications
                  .find(String.valueOf(application.id()))
                  .filter(
                      found ->
                          found.release().version() == version()
                              && found.release().story().kind() != Release.Kind.AUTOMATIC_ROLLBACK);
          Optional<Release> good =
              applications.releases(application.id(), HISTORY_SEARCHED).stream()
                  .filter(release -> release.standing() == Release.Standing.HEALTHY)
                  .findFirst();
          if (now.isEmpty() || good.isEmpty()) {
            return false;
          }
          AppConfig restored = applications.reveal(application.id(), good.get());
          try {
            applications.advance(
                now.get(),
                restored,
                good.get().launch(),
                Release.Kind.AUTOMATIC_ROLLBACK,
                "supervisor",
                ImpactClassifier.between(
                    applications.reveal(application.id(), now.get().release()),
                    restored,
                    List.of()));
            return true;
          } catch (ToolError e) {
            // Another application has since taken its old name or a hostname.
            if (e.code() == ErrorCode.CONFLICT) {
              return false;
            }
            throw e;
          }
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
