package dev.selvedge.market.ingest;

import static dev.selvedge.market.Desk.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolError;
import dev.selvedge.market.Candles;
import dev.selvedge.market.Desk;
import dev.selvedge.market.store.Symbols;
import dev.selvedge.testkit.Property;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The files of other programs than Binance's archive, and instruments that must not merge. */
class OtherFilesTest {
  private static final Candles HOURS = Candles.at(Candles.every(60, "2026-02-12T00:00:00Z", 60), 1);
  private static final Candles OTHER = Candles.at(HOURS.starts, 2);
  private static final String BINANCE =
      "open_time,open,high,low,close,volume,close_time,quote_volume,count,taker_buy_volume,taker_buy_quote_volume,ignore\n";
  private Desk desk;

  @BeforeEach
  void start(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @AfterEach
  void stop() {
    desk.close();
  }

  private static Function<Instant, Object> as(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC)::format;
  }

  private JsonNode take(String name, String text) throws IOException {
    desk.write(name, text);
    return desk.importFiles(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BINANCE_ETHUSDT, 1.csv | ethusdt
          BINANCE_ETHUSDT.P, 60_4f2ab (1).csv | ethusdt.p
          CME_MINI_ES1!, 1D.csv | es1
          BTC_USDT-5m.json | btcusdt
          BTC_EUR-5m.json.gz | btceur
          ETH_USDT_USDT-1h-futures.json | ethusdt
          BTC-USD.csv | btcusd
          ^GSPC.csv | gspc
          VOD.L.csv | vod.l
          7203.T.csv | 7203.t
          BTCUSD_PERP-1m-2026-02.zip | btcusd_perp
          BTCUSDT_260327-1m-2026-02-01.csv | btcusdt_260327
          kraken_xbt_usd_daily.csv | xbtusd
          EURUSD_H1_2024.csv | eurusd
          EURUSD_H1_202602010000_202602282300.csv | eurusd
          XBTUSD_1440.csv | xbtusd
          daily_QQQ.csv | qqq
          spy_us_d.csv | spy.us
          ES 03-26.csv |
          Book1.csv |
          HistoricalPrices (2).csv |
          data.csv |
          2026-02-01.csv |
          binance.csv |
          mine_1h_BTC.csv |
          SH_600519.csv |
          """)
  void aNameGivesItsInstrumentOrNone(String name, String symbol) {
    assertThat(FileName.of(name).symbol()).isEqualTo(symbol);
  }

  @Test
  void anyNameAndAnyJsonGiveAResultOrAClearError() {
    Property.check(
        300,
        random -> {
          String symbol = FileName.of(Property.awkwardText(random, 20)).symbol();
          assertThat(symbol == null || Symbols.of(symbol).isPresent()).isTrue();
          String text =
              Stream.generate(
                      () ->
                          Property.oneOf(
                              random,
                              List.of("[", "]", "{", "}", "\"a\":", "1,", "null", "[1,2,3]", ",")))
                  .limit(random.nextInt(12))
                  .collect(joining());
          Throwable thrown =
              org.assertj.core.api.Assertions.catchThrowable(
                  () ->
                      JsonRows.read(
                          new ByteArrayInputStream(text.getBytes(UTF_8)),
                          (_, cells) -> !cells.getFirst().contains("[")));
          assertThat(thrown == null || thrown instanceof ToolError).as(text).isTrue();
        });
  }

  @Test
  void everyLayoutGivesTheSameData() throws IOException {
    JsonNode revision = take("abc.csv", HOURS.csv()).path("revision");
    Map<String, String> files =
        Map.of(
            "ccxt/abc.json",
            "[" + HOURS.lines("[%s,%s,%s,%s,%s,%s]", Instant::toEpochMilli, ",") + "]",
            "pandas/abc.json",
            "{\"data\": ["
                + HOURS.lines(
                    "{\"date\":\"%s\",\"open\":%s,\"high\":%s,\"low\":%s,\"close\":%s,\"volume\":%s}",
                    it -> it, ",\n")
                + "]}",
            "metatrader/abc.csv",
            HOURS.lines("%s,%s,%s,%s,%s,%s", as("uuuu.MM.dd,HH:mm"), "\r\n"),
            "stooq/abc.csv",
            "<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>\n"
                + HOURS.lines("%s,%s,%s,%s,%s,%s", as("uuuuMMdd,HHmmss"), "\n"),
            "tradestation/abc.csv",
            "Date,Time,Open,High,Low,Close,Vol\n"
                + HOURS.lines("%s,%s,%s,%s,%s,%s", as("MM/dd/uuuu,Hmm"), "\n"),
            "resaved/abc.csv",
            "Date,Time,Open,High,Low,Close,Vol\n"
                + HOURS
                    .lines("%s,%s,%s,%s,%s,%s", as("uuuuMMdd,Hmmss"), "\n")
                    .replace(",00000,", ",0,"),
            "ninjatrader/abc.csv",
            HOURS.lines("%s;%s;%s;%s;%s;%s", as("uuuuMMdd HHmmss"), "\n"),
            "quotes/abc.csv",
            "Date,Price,Open,High,Low,Vol.\n"
                + HOURS
                    .lines("%s,$%5$s,$%2$s,$%3$s,$%4$s,%6$sK", it -> it, "\n")
                    .replaceAll(",1(\\d{3})K", ",1.$1K"),
            "yfinance/download.csv",
            "Price,Close,High,Low,Open,Volume\nTicker,ABC,ABC,ABC,ABC,ABC\nDatetime,,,,,\n"
                + HOURS.lines("%s,%5$s,%3$s,%4$s,%2$s,%6$s", as("uuuu-MM-dd HH:mm:ssxxx"), "\n"));
    for (Map.Entry<String, String> file : files.entrySet()) {
      desk.call("remove_market_data", json("{'symbols':['abc']}"));
      assertThat(take(file.getKey().replaceFirst(".*/", ""), file.getValue()).path("revision"))
          .as(file.getKey())
          .isEqualTo(revision);
    }
    desk.call("remove_market_data", json("{'symbols':['abc']}"));
    String german =
        "Datum;Uhrzeit;Schluss;Hoch;Tief;Eröffnung;Umsatz\n"
            + HOURS
                .lines("%s;%5$s;%3$s;%4$s;%2$s;%6$s", as("dd_MM_uuuu;HH:mm"), "\n")
                .replace('.', ',')
                .replace('_', '.');
    assertThatThrownBy(() -> take("abc.csv", german))
        .hasMessageContainingAll("Eröffnung", "--columns");
    assertThat(
            desk.call(
                    "import_market_data",
                    json(
                        "{'paths':['abc.csv'],'columns':['date=Datum,time=Uhrzeit,open=Eröffnung,high=Hoch,low=Tief,close=Schluss','volume=umsatz']}"))
                .path("revision"))
        .isEqualTo(revision);
  }

  @Test
  void anotherInstrumentNeverReplacesOrJoinsAMarket() throws IOException {
    JsonNode revision = take("BITSTAMP_BTCUSD, 60.csv", HOURS.csv()).path("revision");
    String later = Candles.at(Candles.every(60, "2026-05-01T00:00:00Z", 30), 3).csv();
    assertThatThrownBy(() -> take("COINBASE_BTCUSD, 60.csv", later))
        .hasMessageContainingAll("coinbase", "bitstamp", "--symbol");
    assertThatThrownBy(() -> take("btcusd-futures.csv", later))
        .hasMessageContainingAll("futures", "spot");
    assertThatThrownBy(() -> take("btcusd.csv", OTHER.csv()))
        .hasMessageContaining("60 of 60 shared candles");
    assertThatThrownBy(
            () ->
                take(
                    "btcusd.csv",
                    Candles.at(Candles.every(15, "2026-05-01T00:00:00Z", 30), 3).csv()))
        .hasMessageContaining("--symbol btcusd_15m");
    assertThatThrownBy(
            () ->
                take(
                    "btcusd.csv",
                    Candles.at(Candles.every(60, "2026-02-12T00:30:00Z", 30), 3).csv()))
        .hasMessageContaining("start at other times");
    assertThatThrownBy(() -> take("two.csv", HOURS.csv() + OTHER.csv().replaceFirst(".*", "")))
        .hasMessageContaining("several instruments");
    assertThatThrownBy(
            () ->
                take(
                    "pairs.csv",
                    "time,open,high,low,close,volume,Name\n"
                        + HOURS.lines("%s,%s,%s,%s,%s,%s,A\n", it -> it, "")
                        + "2026-06-01,1,1,1,1,1,B"))
        .hasMessageContaining("--columns symbol=name");
    assertThatThrownBy(
            () -> take("pairs.json", "{\"A\":[[1770000000,1,1,1,1]],\"B\":[[1770003600,2,2,2,2]]}"))
        .hasMessageContaining("several lists");
    assertThatThrownBy(() -> take("export.csv", HOURS.csv())).hasMessageContaining("--symbol");
    assertThat(take("btcusd.csv", HOURS.csv()).path("revision")).isEqualTo(revision);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BTCUSD_PERP-1m-2026-02-01.csv", "renamed.csv"})
  void coinMarginedVolumesAreInContracts(String name) throws IOException {
    String symbol =
        take(
                name,
                BINANCE
                    + Candles.every(1, "2026-02-01T00:00:00Z", 90).stream()
                        .map(
                            it ->
                                it.toEpochMilli() + ",50000,50000,50000,50000,500,0,1,9,125,0.25,0")
                        .collect(joining("\n")))
            .at("/symbols/0")
            .asString();
    assertThat(desk.reading(symbol, "2026-02-01T01:10:00Z", "volume_usd_1h")).isEqualTo(3_000_000);
    assertThat(desk.reading(symbol, "2026-02-01T01:10:00Z", "taker_buy_ratio_1h")).isEqualTo(0.25);
  }

  @Test
  void aDayThatAFileRepeatsCountsOnce() throws IOException {
    take("ETHUSD_PERP-1m.csv", Candles.at(Candles.every(1, "2026-02-01T00:00:00Z", 90), 1).csv());
    long time = Instant.parse("2026-02-01T00:30:00Z").toEpochMilli();
    String orders =
        time
            + ",SELL,LIMIT,IOC,3,2000,2000,FILLED,3,3\n"
            + (time + 5)
            + ",SELL,LIMIT,IOC,4,2000,2000,FILLED,4,4\n";
    assertThat(
            take("ETHUSD_PERP-liquidationSnapshot.csv", orders + orders)
                .path("findings")
                .toString())
        .contains("2 events repeated");
    assertThat(desk.reading("ethusd_perp", "2026-02-01T01:10:00Z", "liq_long_notional_usd_1h"))
        .isEqualTo(70);
    String trades = "1,2000,3,1,1," + time + ",true\n2,2000,4,2,2," + time + ",false\n";
    assertThat(take("ETHUSD_PERP-aggTrades.csv", trades + trades).path("revision"))
        .isEqualTo(take("ETHUSD_PERP-aggTrades.csv", trades).path("revision"));
  }

  @Test
  void otherColumnsBecomeFeaturesOrAreNamed() throws IOException {
    assertThat(
            take(
                    "abc.csv",
                    "time,open,high,low,close,Fear & Greed,note\n"
                        + HOURS.lines("%s,%s,%s,%s,%s,%s,calm", it -> it, "\n"))
                .path("findings")
                .toString())
        .contains("column_fear_greed", "'note'");
    assertThat(
            desk.scan("['feature.column_fear_greed','eq',1003]", "null")
                .at("/counts/total_matching")
                .asInt())
        .isEqualTo(4);
    assertThat(
            desk.call("list_features", json("{'search':'greed'}")).path("features").propertyNames())
        .containsExactly("feature.column_fear_greed");
    assertThatThrownBy(() -> desk.scan("['feature.column_fear_gred','eq',1]", "null"))
        .hasMessageContaining("fear_greed");
  }

  @Test
  void spotDaysDoNotContinueAFuture() throws IOException {
    Function<String, String> day =
        first ->
            Candles.at(Candles.every(1, first, 30), 1)
                .lines("%s,%s,%s,%s,%s,%s,0,100000,9,1,1,0", Instant::toEpochMilli, "\n");
    take("ABCUSDT-1m-2024-01-01.csv", BINANCE + day.apply("2024-01-01T00:00:00Z"));
    assertThatThrownBy(() -> take("ABCUSDT-1m-2024-01-02.csv", day.apply("2024-01-02T00:00:00Z")))
        .hasMessageContaining("--prices spot");
  }

  @Test
  void columnsInAnotherOrderAreRefusedUntilTheyAreNumbered() throws IOException {
    JsonNode revision = take("abc.csv", HOURS.csv()).path("revision");
    desk.call("remove_market_data", json("{'symbols':['abc']}"));
    // The last row passes in either order.
    String rows = HOURS.lines("[%s,%4$s,%3$s,%2$s,%5$s,%6$s]", Instant::getEpochSecond, ",");
    assertThatThrownBy(() -> take("abc.json", "[" + rows + ",[1780000020,1,1,1,1,1]]"))
        .hasMessageContaining("--columns low=2");
    desk.write("abc.json", "[" + rows + "]");
    assertThat(
            desk.call(
                    "import_market_data", json("{'paths':['abc.json'],'columns':['low=2,open=4']}"))
                .path("revision"))
        .isEqualTo(revision);
  }

  @Test
  void aClockWithoutColonsIsReadWithOrWithoutItsFirstZeros() {
    Property.check(
        200,
        random -> {
          boolean seconds = random.nextBoolean();
          boolean padded = random.nextBoolean();
          List<LocalTime> clocks =
              IntStream.range(0, 4)
                  .mapToObj(
                      hour -> LocalTime.of(hour * random.nextInt(1, 8), 15 * random.nextInt(4)))
                  .toList();
          List<String> cells =
              clocks.stream()
                  .map(it -> it.toString().replace(":", "") + (seconds ? "00" : ""))
                  .map(it -> "20260201 " + (padded ? it : Integer.parseInt(it)))
                  .toList();
          NumberAndDateFormat format = new NumberAndDateFormat(null, null);
          cells.forEach(it -> format.learn(it, List.of(), 1));
          format.settle();
          assertThat(
                  cells.stream()
                      .map(it -> LocalTime.ofSecondOfDay(format.millis(it) / 1_000 % 86_400)))
              .as("%s", cells)
              .containsExactlyElementsOf(clocks);
        });
  }

  @Test
  void aBadFirstRowOrANanCostsOnlyItsRow() throws IOException {
    JsonNode result =
        take(
            "abc.json",
            "[[null,1,1,1,1,1],[1770000000,NaN,1,1,1,1],"
                + HOURS.lines("[%s,%s,%s,%s,%s,%s]", Instant::toEpochMilli, ",")
                + "]");
    assertThat(result.path("rows").asInt()).isEqualTo(60);
    assertThat(result.at("/finding_counts/bad_row").asInt()).isEqualTo(2);
  }

  @Test
  void aKeyThatOnlyLaterRowsHaveIsNotDroppedInSilence() throws IOException {
    String rows =
        "[{'time':'2026-02-12T00:00:00Z','open':1,'high':2,'low':1,'close':2%s},{'time':'2026-02-12T01:00:00Z','open':2,'high':2,'low':1,'close':1,'mood':3}]";
    desk.write("abcusd.json", rows.formatted("").replace('\'', '"'));
    assertThat(
            desk.attempt(
                    Caller.owner(), "import_market_data", Desk.json("{'paths':['abcusd.json']}"))
                .text())
        .contains("Row 2 has 'mood'");
    take("abcusd.json", rows.formatted(",'mood':null").replace('\'', '"'));
    assertThat(
            desk.call("list_features", Desk.json("{'search':'mood'}")).path("features").toString())
        .contains("mood");
  }
}
