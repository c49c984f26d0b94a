package dev.selvedge.market.feature;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.MarketToolset;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.RevisionBuilder;
import dev.selvedge.market.store.Rows;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrendLinesTest {
  private static final int START = EpochMinutes.firstOf(YearMonth.of(2025, 1));
  private static final int WALKED = START + 120 * EpochMinutes.DAY;

  @TempDir static Path folder;
  private static Core core;
  private static MarketDataStore dataStore;
  private static Revision revision;

  /**
   * Peaks at hours 20, 30, 40 and 50 that fall by 0.1 an hour from 110, troughs at 100 between
   * them, and a leap to 112 at hour 58. It is flat through each hour.
   */
  private static double triangle(int hour) {
    if (hour >= 58) {
      return 112;
    }
    double peak = 110 - 0.1 * (hour - 20);
    return hour < 15 ? 100 + hour % 2 : 100 + (peak - 100) * Math.abs(hour % 10 - 5) / 5;
  }

  @BeforeAll
  static void start() {
    core =
        Core.start(
            Environment.isolatedIn(folder),
            new NamedToolset(
                "market",
                context -> {
                  dataStore = new MarketDataStore(context);
                  return new MarketToolset(context);
                }));
    core.dispatcher().call(Caller.owner(), "list_features", Json.object()).orThrow();
    Rows falling = new Rows(DataKind.KLINES, "falling");
    Rows rising = new Rows(DataKind.KLINES, "rising");
    for (int t = 1; t <= 120 * 60; t++) {
      add(falling, START + t, triangle(Math.ceilDiv(t, 60)));
      add(rising, START + t, 200 - triangle(Math.ceilDiv(t, 60)));
    }
    Rows walk = new Rows(DataKind.KLINES, "walk");
    Random random = new Random(3);
    double price = 100;
    for (int t = START + 1; t <= WALKED; t += random.nextInt(9_000) == 0 ? 300 : 1) {
      price *= 1 + random.nextGaussian() / 1_000;
      add(walk, t, Math.rint(price * 100) / 100);
    }
    try (RevisionBuilder draft = new RevisionBuilder(dataStore, Progress.NONE)) {
      List.of(falling, rising, walk).forEach(it -> draft.add(it, (_, _) -> {}));
      revision = draft.commit();
    }
  }

  private static void add(Rows rows, int minute, double price) {
    rows.add(minute, 0, price, price, price, price, 1, price, 1, 1);
  }

  @AfterAll
  static void stop() {
    dataStore.close();
    core.close();
  }

  private static FeatureFrame frame(String symbol, int from, int to) {
    return Universe.toRead(dataStore, revision, from, to).frame(symbol);
  }

  private static int hour(int number) {
    return START + 60 * number;
  }

  @ParameterizedTest
  @CsvSource({"falling, DESC_RESISTANCE_SHORT, support", "rising, ASC_SUPPORT_SHORT, resistance"})
  void aLineStandsOnceItsThirdTouchIsConfirmedAndUntilABarClosesBeyondIt(
      String symbol, TrendLineDetector detector, String opposite) {
    FeatureFrame frame = frame(symbol, START, hour(120));
    Function<String, Series> read = name -> frame.feature(detector.label() + "_" + name);

    assertThat(read.apply("active").at(hour(5))).as("too few bars").isNaN();
    assertThat(read.apply("active").at(hour(43) - 1)).isZero();
    assertThat(read.apply("active").at(hour(43))).isOne();
    assertThat(read.apply("touches").at(hour(53) - 1)).isEqualTo(3);
    assertThat(read.apply("touches").at(hour(53))).isEqualTo(4);
    assertThat(read.apply(opposite).at(hour(53))).isEqualTo(3);
    assertThat(read.apply("span_days").at(hour(44))).isOne();
    assertThat(read.apply("compression").at(hour(50))).isCloseTo(0.7, within(1e-9));
    assertThat(read.apply("dist_atr").at(hour(50))).isCloseTo(0, within(1e-9));
    assertThat(detector.sign() * read.apply("dist_atr").at(hour(55))).isLessThan(-3);
    assertThat(frame.trendLines(detector).standingAt(hour(53)).touches())
        .extracting(TrendLines.Touch::minute)
        .containsExactly(hour(20), hour(30), hour(40), hour(50));

    assertThat(read.apply("active").at(hour(58) - 1)).as("the bar is still open").isOne();
    assertThat(read.apply("active").at(hour(58))).isZero();
    assertThat(read.apply("broken").between(1, 1).stream().map(i -> frame.origin() + i))
        .containsExactlyElementsOf(IntStream.range(hour(58), hour(59)).boxed().toList());
    assertThat(read.apply("hours_since_break").at(hour(58) + 90)).isEqualTo(1.5);
    assertThat(read.apply("broken_touches").at(hour(60))).isEqualTo(4);
    assertThat(detector.sign() * read.apply("broken_dist_atr").at(hour(60))).isPositive();
  }

  @Test
  void aChartShowsTheLineThatBrokeEvenWhereAnotherStillStands() {
    FeatureFrame frame = frame("walk", START, WALKED);
    TrendLines lines = frame.trendLines(TrendLineDetector.DESC_RESISTANCE_SHORT);
    assertThat(
            frame.feature("desc_resistance_short_broken").between(1, 1).stream()
                .map(i -> frame.origin() + i)
                .filter(t -> lines.standingAt(t) != null))
        .isNotEmpty()
        .allSatisfy(t -> assertThat(lines.drawnAt(t)).contains(lines.lastBreakAt(t).line()));
  }

  @Test
  void noReadingDependsOnTheFutureOrOnWhereAStudyStarts() {
    List<Feature> features =
        FeatureRegistry.all().stream().filter(it -> TrendLineDetector.of(it).isPresent()).toList();
    FeatureFrame whole = frame("walk", START, WALKED);
    assertThat(features)
        .hasSize(40)
        .allSatisfy(
            it ->
                assertThat(
                        whole
                            .feature(it)
                            .between(
                                requireNonNullElse(it.unit().min(), -Double.MAX_VALUE),
                                requireNonNullElse(it.unit().max(), Double.MAX_VALUE)))
                    .as(it.id())
                    .isEqualTo(whole.feature(it).present())
                    .isNotEqualTo(new BitSet()));
    Property.check(
        25,
        random -> {
          int now = random.nextInt(START + 1, WALKED);
          FeatureFrame cut = frame("walk", now, now);
          for (Feature it : features) {
            assertThat((Double) cut.feature(it).at(now))
                .as(it.id())
                .isEqualTo((Double) whole.feature(it).at(now));
          }
        });
  }
}
