package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class QuestionsTest {
  private static Desk desk;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.call("make_market_demo", json("{'markets':2,'days':9}"));
    for (String symbol : List.of("ltcusdt", "dotusdt")) {
      desk.write(
          symbol + ".csv", Candles.at(Candles.every(1, "2025-01-01T00:00:00Z", 100), 1).csv());
    }
    desk.write("NYSE_ALL, 60.csv", Candles.at(Candles.sessions("2025-01-02", 5), 1).csv());
    desk.importFiles(".");
  }

  @AfterAll
  static void stop() {
    desk.close();
  }

  private static JsonNode ask(String question) {
    return desk.call("interpret_prose", Json.object().put("language", question));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          after a 3% drop in 4 hours with negative funding, how often does it bounce 2% within 24 hours? | the funding rate is below 0% and the 4h return is at most -3%, on 4 markets | reached 2% up within 24h
          When it falls 5% in a day, is it higher 3 days later? | the 24h return is at most -5%, | finished higher after 72h
          when LTC falls 2% in an hour, does DOT follow? | the 1h return of ltcusdt is at most -2%, on dotusdt | finished 2% down after 1h
          If LTC is up 1% in 90 minutes and DOT RSI(7) is below 30, is DOT lower a week later | the 90m return of ltcusdt is at least 1% and RSI(7) is below 30, on dotusdt | finished lower after 7d
          does it rise 1% in 4 hours after a 2.5% fall in 30m | the 30m return is at most -2.5%, | finished 1% up after 4h
          Does a 2% rise in an hour lead to a 1% drop within a day on LTC? | the 1h return is at least 2%, on ltcusdt | reached 1% down within 24h
          fell 2% in an hour then rose 1% in 4 hours | the 1h return is at most -2%, | finished 1% up after 4h
          realized_vol_1h above 0.7% then a volume surge within 30m last week | realized_vol_1h is above 0.7%, then volume_usd_pctrank is at least 0.9 within 30m, on 4 markets from 2025-01-03 | finished 1% up after 1h
          SYNTHETIC02 ret_4h <= -2% in January 2025 | the 4h return is at most -2%, on synthetic02 from 2025-01-01 00:00 to 2025-02-01 00:00 | finished 1% up after 1h
          Does heavy buying with high VPIN lead to a fall? | taker_buy_ratio_15m is at least 0.6 and vpin_pctrank is at least 0.9, | finished 1% down after 1h
          a breakout on high volume from 2025-01-02 to 2025-01-04 | desc_resistance_short_broken is 1 and volume_usd_pctrank is at least 0.9, on 4 markets from 2025-01-02 00:00 to 2025-01-05 00:00 | finished 1% up after 1h
          ALL is above its 20-day moving average and fell 3% in a week | the 5d return is at most -3% and the distance from SMA(20) on 1d bars is above 0%, on all | finished 1% up after 1h
          what happens to DOT in the next 2 hours after LTC drops 2% in an hour in January? | the 1h return of ltcusdt is at most -2%, on dotusdt from 2025-01-01 00:00 to 2025-02-01 | finished 1% up after 2h
          does DOT follow within a day when LTC rises 1% in an hour | the 1h return of ltcusdt is at least 1%, on dotusdt | reached 1% up within 24h
          when LTC falls 3% in an hour does DOT rise 1.5% in 6 hours | the 1h return of ltcusdt is at most -3%, on dotusdt | finished 1.5% up after 6h
          when RSI drops below 30 on DOT, is it higher 2 hours later | RSI(14) is below 30, on dotusdt | finished higher after 2h
          when LTC falls 3% in an hour does DOT follow | the 1h return of ltcusdt is at most -3%, on dotusdt | finished lower after 1h
          when LTC falls 2% in an hour does DOT follow LTC | the 1h return of ltcusdt is at most -2%, on dotusdt from | finished 2% down after 1h
          after a golden cross in ALL, a week later is it higher? | SMA(50)'s cross of SMA(200) is upward, on all from 2025-01-02 15:30 | finished higher after 5d
          open interest rose 5% in an hour and price broke support | asc_support_short_broken is 1 and oi_contract_change_1h is at least 5%, | finished 1% up after 1h
          """)
  void aQuestionIsReadWhole(String question, String condition, String outcome) {
    assertThat(ask(question).path("summary").asString())
        .startsWith("When " + condition)
        .endsWith(outcome + ".");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          fell 1% in an hour at full moon, then rose 2% within 4 hours | at full moon
          fell 1% in an hour, not high volume | not
          fell 1% in an hour or negative funding | or
          fell less than 1% in an hour with negative funding | less than
          volume rose 5% in an hour | volume
          negative funding, does it fall 300% in a day | fall 300% in a day
          negative funding, is it higher 20 days later | higher 20 days later
          when it falls 2% in an hour then rises 1% in 30 minutes, what happens next? | what happens
          when LTC and DOT fall 2% in an hour | LTC and DOT
          does DOT rise 1% in an hour when it is oversold and LTC falls 2% in an hour | oversold
          LTC falls 2% in an hour, oversold on DOT and negative funding, does DOT rise | DOT
          price rises 1% in an hour when oversold | when
          fell 2% in an hour after rising 5% in a day | after
          after a 2% drop in an hour it rises 1% in 4 hours | rises 1% in 4 hours
          after a 3% drop in 4 hours does it recover within a day | recover
          after a 3% drop in 4 hours does it bounce within a day | bounce within a day
          after a 3% drop in 4 hours does it rise 1% over the last 7 days | last 7 days
          when LTC falls 5% in a day is ALL lower a week later | week
          when overbought does it drop 1% in an hour, and when oversold? | when
          if overbought does it drop 1% in an hour? If oversold? | If
          funding above 0.01 | 0.01
          volume_usd_1h above 5% | %
          fell 2% in an hour in 2019 | in 2019
          fell 2% in an hour, bounce 2% within 24 hours? | bounce 2% within 24 hours
          fell 2% in an hour then rose 1% in an hour, is it higher a day later | higher a day later
          LTC falls 2% in an hour and DOT rises 1% in an hour | DOT
          when LTC and DOT fall 2% in an hour does synthetic01 follow | fall 2% in an hour
          when BTC falls 2% in an hour does DOT follow | BTC
          a drop with negative funding | drop
          ret_1h > 0,5 | 0,5
          """)
  void orIsRefusedWithTheWordsThatWereNotRead(String question, String unread) {
    JsonNode refusal = ask(question);
    assertThat(refusal.has("document")).isFalse();
    assertThat(refusal.path("not_understood").toString()).contains(unread);
    assertThat(refusal.path("summary").asString()).contains(unread);
  }

  @Test
  void onRealDataTheWholeQuestionHasItsLift(@TempDir Path folder) {
    try (Desk real = new Desk(folder)) {
      real.importFiles(
          Checkout.shared("data/market/klines/2026-02").toString(),
          Checkout.shared("data/market/funding").toString());
      JsonNode study =
          real.call(
              "interpret_prose",
              json(
                  "{'language':'after a 3% drop in 4 hours with negative funding, how often does it"
                      + " bounce 2% within 24 hours'}"));
      assertThat(
              real.call("run_scan", study.asObject().retain("document", "measure"))
                  .at("/selected_outcome/matched/lift")
                  .asDouble())
          .isCloseTo(1.66, within(0.005));
    }
  }

  @Test
  void everyNumberOfAQuestionIsInItsStudyAndAnyOtherWordRefusesIt() {
    Property.check(
        100,
        random -> {
          int size = random.nextInt(1, 30);
          int span = random.nextInt(1, 24);
          int horizon = random.nextInt(1, 24);
          String setup =
              Property.oneOf(
                      random,
                      List.of(
                          "when it falls %d%% in %d hours",
                          "after a %d%% drop in %dh",
                          "if price is down %d percent over the last %d hrs"))
                  .formatted(size, span);
          String outcome =
              Property.oneOf(
                      random,
                      List.of("does it rise 2%% in %d hours", "is it up 2%% %d hours later"))
                  .formatted(horizon);
          List<String> words =
              new ArrayList<>(
                  List.of(
                      (random.nextBoolean() ? setup + " " + outcome : outcome + " " + setup)
                          .split(" ")));
          assertThat(ask(String.join(" ", words)).path("summary").asString())
              .as("%s", words)
              .startsWith("When the %dh return is at most -%d%%, ".formatted(span, size))
              .endsWith("finished 2%% up after %dh.".formatted(horizon));
          words.add(
              random.nextInt(words.size() + 1),
              Property.oneOf(
                  random,
                  List.of(
                      "not", "never", "or", "twice", "unless", "BTC", "volume", "77", "before")));
          assertThat(ask(String.join(" ", words)).has("document")).as("%s", words).isFalse();
        });
  }
}
