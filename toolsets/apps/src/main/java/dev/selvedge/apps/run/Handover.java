package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.formats.time.Elapsed;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an application's copies without dropping a request. A stand-in of the new release starts
 * at a spare address, and takes the hostnames once it is healthy. The old copies finish their
 * requests and are replaced at their own addresses, and the hostnames go back to those.
 */
final class Handover {
  private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(30);

  /** A request that Caddy had just read when its route changed is not counted yet. */
  private static final Duration LEAST_TO_DRAIN = Duration.ofMillis(500);

  private final Application application;
  private final Runner runner;
  private final Caddy caddy;
  private final HealthChecks health;
  private final Diagnosis diagnosis;
  private final Instant begun = Elapsed.steadyNow();
  private final Map<String, Instant> unroutedSince = new HashMap<>();
  private List<String> routed = List.of();
  private @Nullable Instant standInStarted;
  private boolean givenUp;
  private boolean waiting;

  Handover(
      Application application,
      Runner runner,
      Caddy caddy,
      HealthChecks health,
      Diagnosis diagnosis) {
    this.application = application;
    this.runner = runner;
    this.caddy = caddy;
    this.health = health;
    this.diagnosis = diagnosis;
    this.givenUp =
        application.config().hostnames().isEmpty()
            || Boolean.FALSE.equals(application.config().overlap());
  }

  /** Whether the old copies are not to be replaced yet. */
  boolean isWaiting() {
    return waiting;
  }

  /** Takes one step, and says why the release has failed if it has. */
  Optional<ReleaseProblem> step(List<Instance> instances, Supplier<Runner.Launch> launch) {
    List<Instance> standIns = instances.stream().filter(Instance::standIn).toList();
    Optional<Instance> own = standIns.stream().filter(Instance::current).findFirst();
    List<Instance> old =
        instances.stream().filter(each -> !each.standIn() && !each.current()).toList();
    boolean replaced = instances.stream().anyMatch(each -> !each.standIn() && each.current());
    for (Instance standIn : standIns) {
      if ((!standIn.current() || givenUp || replaced || application.wantedCopies() == 0)
          && isDrained(standIn)) {
        runner.stopStandIn(application, standIn);
      }
    }
    boolean serving =
        old.stream()
            .anyMatch(
                each ->
                    each.phase() == Phase.RUNNING
                        && routed.contains(requireNonNullElse(each.address(), "")));
    waiting =
        !givenUp && !replaced && application.wantedCopies() > 0 && (own.isPresent() || serving);
    if (!waiting) {
      return Optional.empty();
    }
    Optional<ReleaseProblem> problem =
        own.isPresent()
            ? check(own.get(), old)
            : standIns.isEmpty() ? start(launch) : Optional.empty();
    // A fixed port, or a lock on its data, keeps a second copy out. Caddy then holds requests
    // during the swap.
    givenUp |= problem.filter(Diagnosis::isClash).isPresent();
    return givenUp ? Optional.empty() : problem;
  }

  private Optional<ReleaseProblem> start(Supplier<Runner.Launch> launch) {
    givenUp = !runner.canOverlap(application);
    Optional<ReleaseProblem> obstacle =
        givenUp ? Optional.empty() : runner.startStandIn(launch.get());
    standInStarted = Elapsed.steadyNow();
    return obstacle;
  }

  private Optional<ReleaseProblem> check(Instance standIn, List<Instance> old) {
    if (standIn.phase() == Phase.ENDED || standIn.phase() == Phase.WAITING) {
      return Optional.of(requireNonNullElseGet(standIn.trouble(), () -> diagnosis.ofExit(standIn)));
    }
    if (!health.passes(standIn)) {
      return Elapsed.isUnder(
              application.config().timeToStart(),
              requireNonNullElse(standInStarted, begun),
              Elapsed.steadyNow())
          ? Optional.empty()
          : Optional.of(diagnosis.ofHealth(health.failureOf(standIn), true));
    }
    waiting = old.stream().filter(each -> !isDrained(each)).count() > 0;
    return Optional.empty();
  }

  private boolean isDrained(Instance instance) {
    String address = instance.address();
    if (address == null || instance.phase() != Phase.RUNNING) {
      return true;
    }
    if (routed.contains(address)) {
      unroutedSince.remove(address);
      return false;
    }
    Instant since = unroutedSince.computeIfAbsent(address, _ -> Elapsed.steadyNow());
    return !Elapsed.isUnder(TIME_TO_DRAIN, since, Elapsed.steadyNow())
        || (!Elapsed.isUnder(LEAST_TO_DRAIN, since, Elapsed.steadyNow())
            && caddy.isIdle(application, address));
  }

  /** Routes the hostnames, which stay where they are until something has proved better. */
  Caddy.Routing route(List<Instance> instances) {
    Caddy.Routing routing = caddy.route(application, present -> upstreams(instances, present));
    routed = routing.upstreams();
    return routing;
  }

  private List<String> upstreams(List<Instance> instances, List<String> present) {
    List<String> healthy =
        addresses(instances, each -> each.current() && !each.standIn() && health.passes(each));
    List<String> standIn =
        addresses(
            instances, each -> each.current() && each.standIn() && !givenUp && health.passes(each));
    return application.wantedCopies() == 0
        ? List.of()
        : Stream.of(
                healthy.size() < application.wantedCopies() && !standIn.isEmpty()
                    ? standIn
                    : healthy,
                addresses(
                    instances,
                    each ->
                        each.phase() == Phase.RUNNING
                            && present.contains(requireNonNullElse(each.address(), ""))),
                addresses(instances, each -> !each.standIn() && health.answers(each)),
                // A stack has an address while its routed service runs, whatever has become of the
                // others.
                addresses(
                    instances, each -> application.config().compose() != null && !each.standIn()),
                // Between two copies Caddy keeps trying the address, unless a stranger has taken
                // that.
                present.stream()
                    .filter(
                        address -> isStarting(instances, address) || !HealthCheck.accepts(address))
                    .toList())
            .filter(addresses -> !addresses.isEmpty())
            .findFirst()
            .orElse(List.of());
  }

  private static boolean isStarting(List<Instance> instances, String address) {
    return instances.stream()
        .anyMatch(each -> each.phase() == Phase.STARTING && address.equals(each.address()));
  }

  private static List<String> addresses(List<Instance> instances, Predicate<Instance> wanted) {
    return instances.stream()
        .filter(wanted)
        .map(Instance::address)
        .filter(Objects::nonNull)
        .distinct()
        .sorted()
        .toList();
  }
}
