package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.store.DataKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Longer bars, and markets that close, against counts made directly on the files' rows. */
class BarSizesTest {
  private Desk desk;

  @BeforeEach
  void start(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @AfterEach
  void stop() {
    desk.close();
  }

  private Candles yahoo() throws IOException {
    Candles daily =
        Candles.at(
            Candles.sessions("1999-11-01", 300).stream()
                .map(it -> it.truncatedTo(ChronoUnit.DAYS))
                .distinct()
                .toList(),
            1);
    desk.write(
        "BRK-B.csv",
        "Date,Open,High,Low,Close,Adj Close,Volume\n"
            + daily.lines("%s,%s,%s,%s,%s,%5$s,%6$s", it -> it.toString().substring(0, 10), "\n"));
    assertThat(desk.importFiles("BRK-B.csv").path("finding_counts").propertyNames())
        .containsExactly("extra_column");
    return daily;
  }

  private static void assertCounts(
      JsonNode scan, Candles bars, int back, double fall, int ahead, IntPredicate hit) {
    int[] usable = IntStream.range(0, bars.close.length - ahead).toArray();
    int[] matched =
        IntStream.of(usable)
            .filter(i -> i >= back && bars.close[i] / bars.close[i - back] - 1 <= fall)
            .toArray();
    assertThat(matched).hasSizeGreaterThan(10);
    assertThat(
            Stream.of("matched/present", "matched/count", "reference/present", "reference/count")
                .map(it -> scan.at("/selected_outcome/" + it).asLong()))
        .containsExactly(
            (long) matched.length,
            IntStream.of(matched).filter(hit).count(),
            (long) usable.length,
            IntStream.of(usable).filter(hit).count());
    assertThat(scan.at("/counts/total_symbol_buckets").asInt()).isEqualTo(bars.close.length);
  }

  @Test
  void dailyBarsCountInTradingDays() throws IOException {
    Candles d = yahoo();
    assertCounts(
        desk.scan(
            "['feature.ret_2d','lte',-0.01]",
            "{'kind':'close','direction':'up','magnitude':0,'horizon':'72h'}"),
        d,
        2,
        -0.01,
        3,
        i -> d.close[i + 3] > d.close[i]);
    assertCounts(
        desk.scan(
            "['feature.ret_24h','lte',-0.01]",
            "{'kind':'touch','direction':'down','magnitude':0.02,'horizon':'7d'}"),
        d,
        1,
        -0.01,
        7,
        i -> Arrays.stream(d.low, i + 1, i + 8).min().orElseThrow() / d.close[i] - 1 <= -0.02);
    assertCounts(
        desk.scan(
            "['feature.ret_5d','lte',-0.02]",
            "{'kind':'touch','direction':'up','magnitude':0.05,'horizon':'20d'}"),
        d,
        5,
        -0.02,
        20,
        i -> Arrays.stream(d.high, i + 1, i + 21).max().orElseThrow() / d.close[i] - 1 >= 0.05);
    // A day's bar is known when the day has ended.
    assertThat(desk.reading("brkb", "1999-11-02", "column_adj_close")).isEqualTo(d.close[0]);
  }

  @Test
  void whatTheBarsCannotShowIsRefusedByName() throws IOException {
    yahoo();
    assertThatThrownBy(() -> desk.scan("['feature.ret_1h','lte',0]", "null"))
        .hasMessageContaining("feature.ret_1h: It cannot be made of 1d bars");
    assertThatThrownBy(
            () ->
                desk.scan(
                    "['feature.ret_24h','lte',0]",
                    "{'kind':'close','direction':'up','magnitude':0.01,'horizon':'4h'}"))
        .hasMessageContaining("such as 24h, 72h, 7d");
    desk.call("make_market_demo", json("{'markets':1,'days':1,'candles_only':true}"));
    assertThat(desk.scan("['feature.ret_1h','lte',0]", "null").path("notes").toString())
        .contains("Left out for their longer bars: brkb");
    assertThatThrownBy(() -> desk.scan("['identity.symbol','in',['brkb','synthetic01']]", "null"))
        .hasMessageContaining("different sizes");
  }

  @Test
  void hourlyBarsPassOverNightsAndWeekends() throws IOException {
    Candles h = Candles.at(Candles.sessions("2025-04-01", 60), 2);
    desk.write("NASDAQ_AAPL, 60.csv", h.csv());
    assertThat(desk.importFiles(".").path("findings")).isEmpty();
    assertCounts(
        desk.scan(
            "['feature.ret_4h','lte',-0.02]",
            "{'kind':'touch','direction':'up','magnitude':0.02,'horizon':'24h'}"),
        h,
        4,
        -0.02,
        7,
        i -> Arrays.stream(h.high, i + 1, i + 8).max().orElseThrow() / h.close[i] - 1 >= 0.02);
    assertCounts(
        desk.scan(
            "['feature.ret_24h','lte',-0.02]",
            "{'kind':'close','direction':'up','magnitude':0.01,'horizon':'4h'}"),
        h,
        7,
        -0.02,
        4,
        i -> h.close[i + 4] / h.close[i] - 1 >= 0.01);
    assertThat(desk.reading("aapl", h.starts.get(29).plusSeconds(3_600), "dist_high_24h"))
        .isEqualTo(h.close[29] / Arrays.stream(h.high, 23, 30).max().orElseThrow() - 1);
  }

  @Test
  void aMissingBarOfAMarketThatNeverClosesIsAGap() throws IOException {
    List<Instant> starts = new ArrayList<>(Candles.every(60, "2026-02-01T00:00:00Z", 300));
    starts.remove(100);
    Candles h = Candles.at(starts, 3);
    desk.write("ETHUSDT-1h-2026-02.csv", h.csv());
    desk.write(
        "ETHUSDT-fundingRate-2026-02.csv", starts.get(96).toEpochMilli() + 7 + ",8,-0.0002\n");
    assertThat(desk.importFiles(".").path("findings").toString()).contains("60 minutes missing");
    Instant after = starts.get(100).plusSeconds(3_600);
    assertThat(desk.reading("ethusdt", after, "ret_1h")).isNaN();
    assertThat(desk.reading("ethusdt", after, "range_pct_4h")).isNaN();
    assertThat(desk.reading("ethusdt", after, "ret_4h")).isEqualTo(h.close[100] / h.close[97] - 1);
    assertThat(desk.reading("ethusdt", after, "funding_rate")).isEqualTo(-0.0002);
  }

  @Test
  void tradesOnDailyBarsHoldOverWeekends() throws IOException {
    Candles d = yahoo();
    desk.write(
        "study.json", json("{'where':{'all':[['feature.ret_24h','lte',-0.02]]}}").toString());
    JsonNode test =
        desk.call(
            "run_market_trades",
            json("{'file':'study.json','hold':'5d','fee':0,'slippage':0,'overlap':true}"));
    assertThat(
            test.path("trades")
                .valueStream()
                .filter(it -> it.has("gross_return"))
                .map(it -> it.path("gross_return").asDouble()))
        .isNotEmpty()
        .containsExactlyElementsOf(
            IntStream.range(1, 295)
                .filter(i -> d.close[i] / d.close[i - 1] - 1 <= -0.02)
                .mapToObj(i -> d.close[i + 5] / d.open[i + 1] - 1)
                .toList());
  }

  @Test
  void aConditionOnOneMarketHasItsOutcomeInAnother() throws IOException {
    List<Instant> starts = Candles.every(60, "2026-02-01T00:00:00Z", 400);
    Candles lead = Candles.at(starts, 4);
    Candles led = Candles.at(starts, 5);
    desk.write("ltc.csv", lead.csv());
    desk.write("dot.csv", led.csv());
    desk.importFiles(".");
    assertCounts(
        desk.scan(
            "['feature.ret_1h@ltc','lte',-0.01],['identity.symbol','eq','dot']",
            "{'kind':'close','direction':'down','magnitude':0.01,'horizon':'4h'}"),
        lead,
        1,
        -0.01,
        4,
        i -> led.close[i + 4] / led.close[i] - 1 <= -0.01);
  }

  @Test
  void noFeatureOfBarsMovesWhenLaterBarsArrive() throws IOException {
    // These days cross the start of summer time.
    Candles h = Candles.at(Candles.sessions("2025-01-02", 70), 6);
    List<String> lines = h.csv().lines().toList();
    List<String> ids =
        FeatureRegistry.all().stream()
            .filter(it -> !it.isEnum() && it.inputs().equals(List.of(DataKind.KLINES)))
            .map(Feature::id)
            .toList();
    Map<Integer, JsonNode> early = new TreeMap<>();
    IntFunction<JsonNode> read =
        bar ->
            Json.tree(
                IntStream.range(0, Math.ceilDiv(ids.size(), 20))
                    .mapToObj(
                        part ->
                            desk.call(
                                    "snapshot_at",
                                    json(
                                        "{'symbol':'spy','at':'?','windows':?}",
                                        h.starts.get(bar).plusSeconds(3_600),
                                        Json.tree(
                                            ids.stream().skip(20L * part).limit(20).toList())))
                                .asObject()
                                .retain("features", "windows"))
                    .toList());
    for (int bar : List.of(250, 329, 332, 400)) {
      desk.write("spy.csv", String.join("\n", lines.subList(0, bar + 2)));
      desk.importFiles("spy.csv");
      early.put(bar, read.apply(bar));
    }
    desk.write("spy.csv", h.csv());
    desk.importFiles("spy.csv");
    early.forEach(
        (bar, then) ->
            assertThat(read.apply(bar)).isEqualTo(then).asString().contains("rsi_14", "ret_24h"));
  }

  @Test
  void aScanTakesAnyHorizonThatItsBarsCanShow() throws IOException {
    Candles m = Candles.at(Candles.every(1, "2026-02-01T00:00:00Z", 3_000), 7);
    desk.write("abc.csv", m.csv());
    desk.importFiles(".");
    String study =
        "{'document':{'where':{'all':[['feature.ret_15m','lte',-0.02]]},'occurrence':{'trigger':'true_minute','spacing_minutes':0}},'measure':{'kind':'close','direction':'down','magnitude':0.05,'horizon':'?'}}";
    JsonNode scan = desk.call("run_scan", json(study, "90m"));
    assertCounts(scan, m, 15, -0.02, 90, i -> m.close[i + 90] / m.close[i] - 1 <= -0.05);
    assertThat(scan.at("/distribution/metric").asString()).isEqualTo("fwd_ret_90m");
    assertThat(
            desk.call("run_scan", json(study, "1d"))
                .at("/selected_outcome/measure/horizon")
                .asString())
        .isEqualTo("24h");
    assertThatThrownBy(() -> desk.call("run_scan", json(study, "8d")))
        .hasMessageContaining("up to 7d");
    assertThatThrownBy(() -> desk.call("run_cohort", json(study, "90m")))
        .hasMessageContaining("Only a scan");
  }

  @Test
  void aTradingDayIsTheSameHoweverItIsTimed() throws IOException {
    Candles d = yahoo();
    JsonNode revision = desk.importFiles("BRK-B.csv").path("revision");
    for (String time :
        List.of(
            "00:00 America/New_York",
            "09:30 America/New_York",
            "00:00 Europe/London",
            "00:00 Asia/Tokyo",
            "00:00 Australia/Sydney")) {
      desk.write(
          "BRK-B.csv",
          "Date,Open,High,Low,Close,Adj Close,Volume\n"
              + d.lines(
                  "%s,%s,%s,%s,%s,%5$s,%6$s",
                  it ->
                      it.atZone(ZoneOffset.UTC)
                          .with(LocalTime.parse(time.substring(0, 5)))
                          .withZoneSameLocal(ZoneId.of(time.substring(6)))
                          .toOffsetDateTime(),
                  "\n"));
      assertThat(desk.importFiles("BRK-B.csv").path("revision")).as(time).isEqualTo(revision);
    }
  }

  @Test
  void weekdaysSequencesAndHoldoutsGoByTradingDays() throws IOException {
    Candles d = yahoo();
    assertThat(
            desk.scan("['feature.weekday_utc','eq',1]", "null")
                .at("/counts/total_matching")
                .asInt())
        .isEqualTo(60);
    JsonNode sequence =
        json(
            "{'where':{'all':[]},'sequence':{'steps':[{'all':[['feature.ret_24h','lt',0]]},{'all':[['feature.ret_24h','gt',0]]}],'within':'24h'}}");
    assertThat(
            desk.call("run_scan", json("{'document':?}", sequence))
                .at("/counts/total_matching")
                .asLong())
        .isEqualTo(
            IntStream.range(2, d.close.length)
                .filter(i -> d.close[i - 1] < d.close[i - 2] && d.close[i] > d.close[i - 1])
                .count());
    assertThatThrownBy(
            () ->
                desk.call(
                    "run_holdout",
                    json(
                        "{'document':{'where':{'all':[['times.anchor_time','lte','2000-05-01']]}},'measure':{'kind':'close','direction':'up','magnitude':0,'horizon':'20d'},'from':'2000-05-24','to':'2000-12-01'}")))
        .hasMessageContaining("28d apart");
  }
}
