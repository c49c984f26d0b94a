package dev.selvedge.market;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.market.feature.Registry;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Part;
import dev.selvedge.testkit.Property;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class StudiesTest {
  private static final int START = Minutes.firstOf(YearMonth.of(2025, 2)) - 2_000;

  private static Core start(Environment environment) {
    return Core.start(environment, new Part("market", MarketToolset::new));
  }

  private static JsonNode call(Core core, String tool, String input) {
    return ReferenceNumbersTest.call(core, tool, input);
  }

  /** Candles by closing minute, with gaps. */
  private static NavigableMap<Integer, double[]> candles(Path file, long seed) throws IOException {
    NavigableMap<Integer, double[]> bars = new TreeMap<>();
    Random random = new Random(seed);
    StringBuilder text =
        new StringBuilder(
            "\ufeffPrices\r\n"
                + "Time;Open;High;Low;Close;Volume;Quote volume;Trades;Taker buy volume\r\n");
    double close = 100;
    for (int t = START; t < START + 4_000; t++) {
      double open = close * (1 + 0.002 * random.nextGaussian());
      close = open * (1 + 0.003 * random.nextGaussian());
      double[] bar = {
        open,
        Math.max(open, close) * (1 + random.nextDouble() / 300),
        Math.min(open, close) * (1 - random.nextDouble() / 300),
        close
      };
      if (t > START + 1_000 || random.nextInt(100) > 0) {
        bars.put(t, bar);
        text.append(
            ((t - 1) * 60_000_000L
                    + ";"
                    + bar[0]
                    + ";"
                    + bar[1]
                    + ";"
                    + bar[2]
                    + ";"
                    + close
                    + ";100;"
                    + 100 * close
                    + ";9;"
                    + random.nextInt(100)
                    + "\r\n")
                .replace('.', ','));
      }
    }
    Files.writeString(file, text);
    return bars;
  }

  @Test
  void aNaiveImplementationAgrees(@TempDir Path folder) {
    Property.check(
        3,
        random -> {
          Path home = Files.createTempDirectory(folder, "home");
          NavigableMap<Integer, double[]> bars =
              candles(home.resolve("abc.csv"), random.nextLong());
          List<Integer> eligible =
              bars.keySet().stream().filter(t -> bars.containsKey(t - 15)).toList();
          List<Integer> untrue =
              eligible.stream()
                  .filter(t -> bars.get(t)[3] / bars.get(t - 15)[3] - 1 > -0.01)
                  .toList();
          List<Integer> anchors = new ArrayList<>();
          for (int t : eligible) {
            if (!untrue.contains(t) && (anchors.isEmpty() || t - anchors.getLast() >= 60)) {
              anchors.add(t);
            }
          }
          Function<List<Integer>, Long> reached =
              all ->
                  all.stream()
                      .filter(
                          t ->
                              bars.containsKey(t + 240)
                                  && bars.subMap(t + 1, t + 241).values().stream()
                                      .anyMatch(bar -> bar[1] / bars.get(t)[3] - 1 >= 0.05))
                      .count();
          String document = "{'where':{'all':[['feature.ret_15m','lte',-0.01]]}}";
          String input =
              "{'document':"
                  + document
                  + ",'measure':{'kind':'touch','direction':'up','magnitude':0.05,'horizon':'4h'}}";
          try (Core core = start(Environment.isolatedIn(home))) {
            assertThat(call(core, "import_market_data", "{'paths':'abc.csv'}").path("revision"))
                .isEqualTo(
                    call(core, "import_market_data", "{'paths':'abc.csv'}").path("revision"));
            JsonNode scan = call(core, "run_scan", input);
            assertThat(scan.at("/counts/total_matching").asInt()).isEqualTo(anchors.size());
            assertThat(scan.at("/selected_outcome/matched/count").asLong())
                .isEqualTo(reached.apply(anchors));
            assertThat(scan.at("/selected_outcome/reference/count").asLong())
                .isEqualTo(reached.apply(List.copyOf(bars.keySet())));
            assertThat(
                    call(core, "run_cohort", input)
                        .at("/selected_outcome/reference/count")
                        .asLong())
                .isEqualTo(reached.apply(untrue));
            JsonNode trades =
                call(
                    core,
                    "run_trade_test",
                    "{'full_trades':true,'document':{'schema_version':'trade_query.v1','population':"
                        + document
                        + ",'rules':{'version':'trade_rules.v1','direction':'long','stop_fraction':0.01,'target_fraction':0.03,'trail_fraction':0.02,'max_hold_minutes':30,'fee_bps_per_side':6,'slippage_bps_per_side':10,'overlap':'independent_events'}}}");
            assertThat(
                    trades
                        .path("trades")
                        .valueStream()
                        .map(it -> it.path("exit_price").asDouble(0)))
                .containsExactlyElementsOf(anchors.stream().map(t -> exit(bars, t)).toList());
          }
        });
  }

  private static double exit(Map<Integer, double[]> bars, int signal) {
    double stop = 0;
    for (int t = signal + 1; bars.containsKey(t); t++) {
      double entry = bars.get(signal + 1)[0];
      double[] bar = bars.get(t);
      stop = Math.max(stop, entry * 0.99);
      if (bar[2] <= stop) {
        return Math.min(bar[0], stop);
      }
      if (bar[1] >= entry * 1.03) {
        return entry * 1.03;
      }
      if (t == signal + 30) {
        return bar[3];
      }
      stop = Math.max(stop, bar[3] * 0.98);
    }
    return 0;
  }

  @Test
  void moreFutureChangesNoFeature(@TempDir Path folder) {
    try (Core core = start(Environment.isolatedIn(folder))) {
      String moment = "{'symbol':'synthetic01','at':'2025-01-05T00:00:00Z'}";
      call(core, "make_market_demo", "{'markets':3,'days':4}");
      JsonNode before = call(core, "snapshot_at", moment).path("features");
      call(core, "make_market_demo", "{'markets':3,'days':6}");
      assertThat(call(core, "snapshot_at", moment).path("features")).isEqualTo(before);
      assertThat(before.size()).isGreaterThan(Registry.all().size() - 3);
    }
  }

  @Test
  void aQuestionLeadsToAReportAndThreadsChangeNoByte(@TempDir Path folder) throws IOException {
    Set<JsonNode> results = new HashSet<>();
    for (String threads : List.of("1", "4")) {
      Path home = Files.createDirectory(folder.resolve(threads));
      try (Core core =
          start(Environment.isolatedIn(home).with("SELVEDGE_MARKET_THREADS", threads))) {
        call(core, "make_market_demo", "{'days':12,'candles_only':true}");
        JsonNode proposal =
            call(
                core,
                "interpret_prose",
                "{'text':'price fell 1% in an hour at full moon, then rose 1% in 4 hours'}");
        assertThat(proposal.path("not_understood").toString()).isEqualTo("[\"at full moon\"]");
        Files.writeString(home.resolve("study.json"), proposal.toString());
        JsonNode scan =
            ((ObjectNode)
                    call(core, "run_market_study", "{'file':'study.json','report':'out.html'}"))
                .without("meta");
        results.add(scan);
        assertThat(home.resolve("out.html")).content().contains("SYNTHETIC");
        assertThat(
                call(
                        core,
                        "get_report",
                        "{'hash8':'"
                            + scan.at("/reproducibility_key/canonical_query_hash")
                                .asString()
                                .substring(0, 8)
                            + "'}")
                    .path("integrity")
                    .asString())
            .isEqualTo("intact");
        JsonNode next =
            call(
                core,
                "next_page",
                "{'document':"
                    + proposal.path("document")
                    + ",'cursor':"
                    + scan.at("/page/cursor")
                    + "}");
        assertThat(scan.path("occurrences")).doesNotContain(next.at("/occurrences/0"));
        assertThat(
                call(
                        core,
                        "outcome_first",
                        "{'kind':'reached','direction':'up','magnitude':0.01,'horizon':'1h','from':'2025-01-01','to':'2025-01-12'}")
                    .path("rows"))
            .hasSize(12);
        JsonNode move =
            call(
                core,
                "investigate_move",
                "{'event':{'symbol':'synthetic01','start':'2025-01-05','end':'2025-01-06'}}");
        assertThat(
                call(
                    core,
                    "get_investigation_bundle",
                    "{'bundle_id':" + move.path("bundle_id") + "}"))
            .isEqualTo(move);
      }
    }
    assertThat(results).hasSize(1);
  }

  @Test
  void aDownloadResumes(@TempDir Path folder) throws IOException {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("ABC-1m-2026-02-01.csv"));
      out.write("1769904000000,2,3,1,2,5,1769904059999,10,1,2,4,0\n".getBytes(UTF_8));
    }
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/data/futures/um/daily/klines/ABC/1m/",
        exchange -> {
          boolean resumed = exchange.getRequestHeaders().containsKey("Range");
          int from = resumed ? 40 : 0;
          if (exchange.getRequestURI().getPath().endsWith(".zip")) {
            exchange.sendResponseHeaders(resumed ? 206 : 200, zip.size() - from);
            exchange
                .getResponseBody()
                .write(zip.toByteArray(), from, resumed ? zip.size() - 40 : 0);
          } else {
            exchange.sendResponseHeaders(404, -1);
          }
          exchange.close();
        });
    server.start();
    Files.write(
        Files.createDirectories(folder.resolve(".selvedge/market/downloads"))
            .resolve("ABC-1m-2026-02-01.zip.part"),
        Arrays.copyOf(zip.toByteArray(), 40));
    try (Core core =
        start(
            Environment.isolatedIn(folder)
                .with(
                    "SELVEDGE_MARKET_ARCHIVE_URL",
                    "http://127.0.0.1:" + server.getAddress().getPort()))) {
      assertThat(
              call(
                      core,
                      "fetch_market_data",
                      "{'symbols':'abc','from':'2026-02-01','to':'2026-02-01','data':'klines'}")
                  .path("rows")
                  .asInt())
          .isOne();
    } finally {
      server.stop(0);
    }
  }
}
