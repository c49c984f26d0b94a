package dev.selvedge.bench.apps;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Release;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.testkit.Load;
import dev.selvedge.testkit.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Counts the requests that redeploys lose, beside the last release, behind one real Caddy. */
public final class DeployBench {
  public static final Suite SUITE =
      new Suite("deploy", "requests lost in redeploys under load", false, DeployBench::run);
  private static final int REDEPLOYS = 10;
  private static final int CLIENTS = 8;
  private static final String HOST = "web.test";
  private static final String SERVER =
      """
      const server = require('http').createServer((_, out) => setTimeout(() => out.end('v%d'), 20));
      setTimeout(() => server.listen(process.env.PORT, '127.0.0.1'), 500);
      """;

  private DeployBench() {}

  private static void run(BenchContext bench) throws Exception {
    List<Release> releases = List.of(Release.CURRENT, Release.previous(bench));
    Path folder = bench.scratch("caddy");
    int admin = Servers.freePort();
    int front = Servers.freePort();
    Files.writeString(
        folder.resolve("caddy.json"),
        """
        {"admin": {"listen": "127.0.0.1:%d", "config": {"persist": false}}, "apps": {"http": {"servers":
          {"main": {"listen": ["127.0.0.1:%d"], "automatic_https": {"disable": true}}}}}}
        """
            .formatted(admin, front));
    ProcessBuilder start =
        new ProcessBuilder("caddy", "run", "--config", "caddy.json")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    start.environment().clear();
    start.environment().put("HOME", folder.toString());
    Process caddy = start.start();
    try {
      bench.table(REDEPLOYS + " redeploys", "Release", "Answered", "Failed", "Median redeploy");
      for (Release release : releases) {
        measure(bench, release, admin, front);
      }
    } finally {
      caddy.destroyForcibly().waitFor();
    }
  }

  private static void measure(BenchContext bench, Release release, int admin, int front)
      throws Exception {
    Path home = bench.scratch("home-" + release.name());
    Path code = bench.scratch("code");
    Files.writeString(code.resolve("server.js"), SERVER.formatted(0));
    Path document =
        Files.writeString(
            code.resolve("web.yaml"),
            "{name: web, command: [node, server.js], port: %d, hostnames: [%s], health: {path: /}}"
                .formatted(Servers.freePort(), HOST));
    bench.time(
        release.command(
            bench, home, "config", "set", "apps.caddy_url", "http://127.0.0.1:" + admin));
    try {
      bench.time(release.command(bench, home, "app", "create", "-f", document.toString()));
      Servers.eventually(() -> Servers.fetch(front, HOST, "/"), "v0"::equals);
      Timings timings = new Timings();
      Map<String, Long> answers;
      try (Load load = new Load(front, HOST, CLIENTS, "")) {
        for (int version = 1; version <= REDEPLOYS; version++) {
          Files.writeString(code.resolve("server.js"), SERVER.formatted(version));
          long begun = System.nanoTime();
          bench.time(release.command(bench, home, "app", "redeploy", "web"));
          Servers.eventually(() -> Servers.fetch(front, HOST, "/"), ("v" + version)::equals);
          timings.add(Timings.secondsSince(begun));
          bench.time(release.command(bench, home, "app", "status", "web", "--wait", "60"));
        }
        answers = load.stop();
      }
      bench.note(release.name() + ": " + answers);
      bench.row(
          release.name(),
          count(answers, true),
          count(answers, false),
          Timings.format(timings.median()));
    } finally {
      bench.time(release.command(bench, home, "app", "delete", "web", "--confirm"));
      bench.time(release.command(bench, home, "app", "shutdown"));
    }
  }

  private static long count(Map<String, Long> answers, boolean good) {
    return answers.entrySet().stream()
        .filter(answer -> answer.getKey().startsWith("200 v") == good)
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
