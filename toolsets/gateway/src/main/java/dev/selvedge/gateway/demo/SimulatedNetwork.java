package dev.selvedge.gateway.demo;

import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;

/**
 * Five made-up appliances with planted faults. In every month oslo is down for three hours and pune
 * for twelve minutes, one of pune's underlay tunnels never comes up, and lima sends no statistics.
 * Lima has been unreachable for two hours, and oslo had an outage of 45 minutes two days ago, just
 * after a change. As on a real Orchestrator, times in the wrong unit find nothing.
 */
final class SimulatedNetwork {
  private SimulatedNetwork() {}

  static List<SimulatedEndpoint> endpoints(Clock clock) {
    SimulatedTime time = new SimulatedTime(clock, clock.instant().getEpochSecond());
    return Stream.of(
            new Inventory(time).endpoints(),
            new Statistics(time).endpoints(),
            new Incidents(time).endpoints())
        .flatMap(List::stream)
        .toList();
  }
}
