package dev.selvedge.apps.run;

import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The health of each running copy of one application. */
final class HealthChecks {
  private final Map<String, HealthCheck> checks = new HashMap<>();

  /** Returns the copies that have stopped answering, and forgets them. */
  List<Instance> update(List<Instance> instances, AppConfig config) {
    List<Instance> running =
        instances.stream().filter(instance -> instance.phase() == Phase.RUNNING).toList();
    checks.keySet().retainAll(running.stream().map(Instance::id).toList());
    List<Instance> hung = new ArrayList<>();
    for (Instance instance : running) {
      HealthCheck check = checks.computeIfAbsent(instance.id(), _ -> new HealthCheck());
      // An earlier release need not have this one's path.
      check.update(
          instance.address(),
          instance.current() && config.health() != null ? config.health().path() : null,
          config.image() != null || config.compose() != null);
      if (check.hasHung() && instance.current() && !instance.standIn() && config.restartsAfter(1)) {
        hung.add(instance);
        checks.remove(instance.id());
      }
    }
    return hung;
  }

  boolean answers(Instance instance) {
    return of(instance).filter(HealthCheck::answers).isPresent();
  }

  boolean passes(Instance instance) {
    return of(instance).filter(HealthCheck::passes).isPresent();
  }

  Optional<String> failureOf(Instance instance) {
    return of(instance).flatMap(HealthCheck::failure);
  }

  private Optional<HealthCheck> of(Instance instance) {
    return Optional.ofNullable(checks.get(instance.id()));
  }
}
