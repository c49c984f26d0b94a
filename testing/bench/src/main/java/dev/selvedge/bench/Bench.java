package dev.selvedge.bench;

import dev.selvedge.bench.agent.AgentBench;
import dev.selvedge.bench.agent.AgentPeersBench;
import dev.selvedge.bench.apps.AppsBench;
import dev.selvedge.bench.apps.DeployBench;
import dev.selvedge.bench.gateway.GatewayBench;
import dev.selvedge.bench.market.MarketBench;
import dev.selvedge.bench.server.KillBench;
import dev.selvedge.bench.server.LoadBench;
import dev.selvedge.bench.server.PagesBench;
import dev.selvedge.bench.server.StartBench;
import dev.selvedge.bench.skills.AddBench;
import dev.selvedge.bench.skills.BenchHomes;
import dev.selvedge.bench.skills.HostsBench;
import dev.selvedge.bench.skills.InstallBench;
import dev.selvedge.bench.skills.LanguagesBench;
import dev.selvedge.bench.skills.PeerBench;
import dev.selvedge.bench.skills.RankingBench;
import dev.selvedge.bench.skills.SearchBench;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the suites that are named, or the usual ones. Reports are Markdown on standard output. */
public final class Bench {
  private static final List<Suite> SUITES =
      List.of(
          RankingBench.SUITE,
          SearchBench.SUITE,
          SearchBench.LARGE,
          PagesBench.SUITE,
          PagesBench.LARGE,
          AddBench.SUITE,
          InstallBench.SUITE,
          HostsBench.SUITE,
          GatewayBench.SUITE,
          AppsBench.SUITE,
          DeployBench.SUITE,
          StartBench.SUITE,
          LoadBench.SUITE,
          KillBench.SUITE,
          MarketBench.SUITE,
          AgentBench.SUITE,
          AgentPeersBench.SUITE,
          PeerBench.SUITE,
          LanguagesBench.SUITE,
          RedactionBench.SUITE,
          BenchHomes.SUITE,
          RankingBench.FIT);

  private Bench() {}

  public static void main(String[] names) throws Exception {
    List<Suite> chosen = new ArrayList<>();
    for (String name : names) {
      Optional<Suite> suite = SUITES.stream().filter(it -> it.name().equals(name)).findFirst();
      if (suite.isEmpty()) {
        System.err.println("Usage: ./dev bench [SUITE...]   (* runs when none is named)");
        SUITES.forEach(
            it ->
                System.err.printf(
                    "  %-12s %s %s%n", it.name(), it.usual() ? "*" : " ", it.summary()));
        System.exit(2);
      }
      chosen.add(suite.orElseThrow());
    }
    for (Suite suite : chosen.isEmpty() ? SUITES.stream().filter(Suite::usual).toList() : chosen) {
      System.out.printf("%n## %s: %s%n", suite.name(), suite.summary());
      try (BenchContext bench = new BenchContext()) {
        suite.body().run(bench);
      } catch (BenchContext.MissingData e) {
        System.out.println("\nSkipped: " + e.getMessage());
      }
    }
  }
}
