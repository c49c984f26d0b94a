package dev.selvedge.bench.server;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.PostgresServer;
import dev.selvedge.testkit.Run;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** Kills the server again and again while it writes, then looks for all that it acknowledged. */
public final class KillBench {
  public static final Suite SUITE =
      new Suite(
          "kills",
          "acknowledged writes through kill -9 and a database crash",
          true,
          KillBench::run);
  private static final int KILLS = 20;
  private static final int WRITERS = 4;

  /** Each holds the keys whose making, rating or star was answered with 200. */
  private final Queue<String> keys = new ConcurrentLinkedQueue<>();

  private final Queue<String> rated = new ConcurrentLinkedQueue<>();
  private final Queue<String> starred = new ConcurrentLinkedQueue<>();

  private KillBench() {}

  private static void run(BenchContext bench) throws Exception {
    bench.table(
        "Found again, of those acknowledged, after "
            + KILLS
            + " times `kill -9` under "
            + WRITERS
            + " writers",
        "Database",
        "Keys",
        "Ratings",
        "Stars");
    new KillBench().run(bench, "SQLite", false);
    new KillBench().run(bench, "PostgreSQL, which also crashes once", true);
  }

  private void run(BenchContext bench, String name, boolean postgres) throws Exception {
    Path home = bench.scratch("home");
    if (postgres) {
      Run.of(
              bench.selvedge(
                  home, "config", "set", "database.url", PostgresServer.get().newDatabase()),
              "")
          .success();
    }
    String admin = ServerProcess.newKey(bench, home, "admin");
    Random random = new Random(1);
    for (int kill = 1; kill <= KILLS; kill++) {
      try (ExecutorService writers = Executors.newCachedThreadPool();
          ServerProcess server = ServerProcess.start(bench, home)) {
        for (int writer = 0; writer < WRITERS; writer++) {
          writers.execute(() -> write(server, admin));
        }
        awaitProgress(server);
        if (postgres && kill == KILLS / 2) {
          PostgresServer.get().crash();
          PostgresServer.get().start();
          awaitProgress(server);
        }
        Thread.sleep(random.nextInt(700));
      }
    }
    try (ServerProcess server = ServerProcess.start(bench, home)) {
      Http http = server.http();
      bench.row(
          name,
          found(keys, key -> http.as(key).call("whoami", Map.of()).status() == 200),
          found(
              rated,
              key -> http.as(key).call("my_activity", Map.of()).at("/totals/helped").equals("1")),
          found(
              starred,
              key ->
                  http.as(key)
                      .call("list_starred", Map.of())
                      .at("/skills/0/skill")
                      .equals("selvedge")));
    }
  }

  private void awaitProgress(ServerProcess server) throws InterruptedException {
    int before = rated.size();
    for (int waits = 0; rated.size() < before + WRITERS; waits++) {
      if (waits > 3_000 || !server.process().isAlive()) {
        throw new IllegalStateException("The server acknowledges nothing");
      }
      Thread.sleep(20);
    }
  }

  private void write(ServerProcess server, String admin) {
    try {
      while (true) {
        Http.Answer made = server.http().as(admin).call("create_key", Map.of("name", "writer"));
        if (made.status() != 200) {
          continue;
        }
        String key = made.at("/key");
        keys.add(key);
        Http writer = server.http().as(key);
        if (writer.call("star_skill", Map.of("skill", "builtin@selvedge")).status() == 200) {
          starred.add(key);
        }
        String request =
            writer
                .call("find_skill", Map.of("query", "write a good agent skill"))
                .at("/request_id");
        writer.call("use_skill", Map.of("skill", "builtin@write-a-skill", "request_id", request));
        if (writer.call("rate_skill", Map.of("request_id", request, "outcome", "helped")).status()
            == 200) {
          rated.add(key);
        }
      }
    } catch (UncheckedIOException _) {
      // The server has been killed.
    }
  }

  private static String found(Queue<String> acknowledged, Predicate<String> isThere) {
    return acknowledged.stream().filter(isThere).count() + " of " + acknowledged.size();
  }
}
