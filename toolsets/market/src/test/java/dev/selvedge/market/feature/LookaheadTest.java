package dev.selvedge.market.feature;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.MarketToolset;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.RevisionBuilder;
import dev.selvedge.market.store.Rows;
import dev.selvedge.market.store.TableInfo;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds every feature of the registry to what makes a study honest. */
class LookaheadTest {
  private static final int START = EpochMinutes.firstOf(YearMonth.of(2025, 1)) + 1;
  private static final int END = START + 10 * EpochMinutes.DAY;
  private static final List<String> SYMBOLS = List.of("a", "b", "c");
  private static final Feature LEAKY =
      new Feature(
          "leaky",
          Feature.Unit.SCORE,
          List.of(),
          List.of(),
          "",
          frame -> frame.close().byMinute(t -> frame.close().at(t + 1)));

  @TempDir static Path folder;
  private static Core core;
  private static MarketDataStore dataStore;
  private static Revision original;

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
    Property.check(1, random -> original = overwrite(random, START));
  }

  @AfterAll
  static void stop() {
    dataStore.close();
    core.close();
  }

  /**
   * Puts random rows of every kind in every minute from one on. A few early candles are missing.
   */
  private static Revision overwrite(Random random, int from) {
    try (RevisionBuilder draft = new RevisionBuilder(dataStore, Progress.NONE)) {
      for (String symbol : SYMBOLS) {
        for (DataKind kind :
            symbol.equals("a") ? List.of(DataKind.values()) : List.of(DataKind.KLINES)) {
          Rows rows = new Rows(kind, symbol);
          for (int t = from; t <= END; t++) {
            if ((kind != DataKind.FUNDING || t % 480 == 0 || t == from)
                && (t > START + 600 || random.nextInt(50) > 0)) {
              rows.add(t, 0, row(kind, t, random));
            }
          }
          draft.add(
              rows,
              kind == DataKind.EXTRA ? new TableInfo("own", BarSize.MINUTE, null) : TableInfo.PLAIN,
              (_, _) -> {});
        }
      }
      return draft.commit();
    }
  }

  private static double[] row(DataKind kind, int minute, Random random) {
    double open = random.nextInt(90, 110);
    double close = random.nextInt(90, 110);
    double volume = random.nextInt(1, 1_000);
    return switch (kind) {
      case KLINES ->
          new double[] {
            open,
            Math.max(open, close) + random.nextInt(9),
            Math.min(open, close) - random.nextInt(9),
            close,
            volume,
            volume * close,
            random.nextInt(1, 50),
            volume * random.nextDouble()
          };
      case FUNDING -> new double[] {random.nextGaussian() / 1e4, 8, minute};
      case EXTRA, METRICS, TRADES, LIQUIDATIONS, MARK, INDEX, SPOT ->
          random.doubles(kind.columns().size(), 1, 9).toArray();
      case DEPTH -> random.doubles(kind.columns().size(), 50_000, 900_000).sorted().toArray();
      case QUOTES -> new double[] {close, close + random.nextInt(1, 4), volume, open, volume};
      case PREMIUM -> new double[] {random.nextGaussian() / 1e3};
    };
  }

  private static FeatureFrame frame(Revision revision, int from, int to) {
    return Universe.toRead(dataStore, revision, from, to).frame("a");
  }

  private static List<String> differing(FeatureFrame one, FeatureFrame other, int from, int to) {
    return Stream.concat(
            FeatureRegistry.all().stream(),
            Stream.concat(
                Stream.of(
                        "window.ret_1h.max_4h",
                        "feature.column_own",
                        "feature.ret_1h@b",
                        "feature.macd_cross_3_5_2_4h")
                    .map(it -> FeatureRegistry.find(it).orElseThrow()),
                Stream.of(LEAKY)))
        .filter(
            feature -> {
              Series mine = one.feature(feature);
              Series theirs = other.feature(feature);
              return IntStream.rangeClosed(from, to)
                  .anyMatch(t -> Double.compare(mine.at(t), theirs.at(t)) != 0);
            })
        .map(Feature::id)
        .toList();
  }

  @Test
  void changingOrRemovingTheFutureChangesNoFeature() {
    FeatureFrame whole = frame(original, START, END);
    // Each case overwrites from an earlier minute, so all before it is still the original.
    int[] now = {END - 10};
    Property.check(
        3,
        random -> {
          now[0] -= random.nextInt(1, 1_500);
          FeatureFrame changed = frame(overwrite(random, now[0] + 1), START, END);
          assertThat(differing(whole, changed, START, now[0])).isSubsetOf("leaky");
          assertThat(differing(whole, frame(original, START, now[0]), START, now[0]))
              .containsExactly("leaky");
          assertThat(differing(whole, changed, now[0] + 1, END)).hasSizeGreaterThan(60);
        });
  }

  @Test
  void aFeatureIsTheSameWhereverAStudyStarts() {
    FeatureFrame whole = frame(original, START, END);
    Property.check(
        3,
        random -> {
          int from = END - random.nextInt(1_440);
          assertThat(differing(whole, frame(original, from, END), from, END)).isEmpty();
        });
  }

  @Test
  void everyFeatureCanBeReadAndKeepsToItsRange() {
    FeatureFrame whole = frame(original, START, END);
    assertThat(FeatureRegistry.all())
        .hasSizeGreaterThanOrEqualTo(60)
        .allSatisfy(
            feature -> {
              Series series = whole.feature(feature);
              if (TrendLineDetector.of(feature).isEmpty()) {
                assertThat(series.at(END)).as(feature.id()).isNotNaN();
              }
              assertThat(
                      series.between(
                          requireNonNullElse(feature.unit().min(), -Double.MAX_VALUE),
                          requireNonNullElse(feature.unit().max(), Double.MAX_VALUE)))
                  .as(feature.id())
                  .isEqualTo(series.present());
            });
  }

  @Test
  void aRankIsTheShareOfTheWeeksHourlyReadingsBelow() {
    FeatureFrame frame = frame(original, START, END);
    Series returns = frame.feature("ret_1h");
    for (int t = END - 200; t <= END; t++) {
      double below = 0;
      for (int hours = 0; hours < 168; hours++) {
        below += (1 + Math.signum(returns.at(t) - returns.at(((t - 1) / 60 - hours) * 60))) / 2;
      }
      assertThat(frame.feature("ret_1h_pctrank").at(t)).isEqualTo(below / 168);
    }
  }

  @Test
  void theBasisAndTheSpreadAgreeWithTheirRowsReadDirectly() {
    FeatureFrame frame = frame(original, START, END);
    IntToDoubleFunction basis =
        t -> frame.close().at(t) / frame.column(Column.INDEX_CLOSE).at(t) - 1;
    IntToDoubleFunction spread =
        t -> {
          double bid = frame.column(Column.BID).at(t);
          double ask = frame.column(Column.ASK).at(t);
          return (ask - bid) / ((ask + bid) / 2);
        };
    int now = END - 7;
    double[] hourly =
        IntStream.range(START, now)
            .filter(t -> t % 60 == 0)
            .mapToDouble(basis)
            .filter(Double::isFinite)
            .toArray();
    Map.of(
            "basis_change_1h",
            basis.applyAsDouble(now) - basis.applyAsDouble(now - 60),
            "basis_pctrank_30d",
            (double) DoubleStream.of(hourly).filter(it -> it < basis.applyAsDouble(now)).count()
                / hourly.length,
            "funding_basis_divergence",
            frame.column(Column.FUNDING_RATE).at(now - now % 480) - mean(basis, now, 60),
            "spread_norm",
            spread.applyAsDouble(now) / mean(spread, now, EpochMinutes.DAY))
        .forEach(
            (name, expected) ->
                assertThat(frame.feature(name).at(now))
                    .as(name)
                    .isNotNaN()
                    .isCloseTo(expected, within(1e-9)));
  }

  private static double mean(IntToDoubleFunction values, int last, int minutes) {
    return IntStream.rangeClosed(last - minutes + 1, last).mapToDouble(values).sum() / minutes;
  }

  @Test
  void aCrossRankIsTheShareOfOtherMarketsBelow() {
    List<FeatureFrame> frames =
        SYMBOLS.stream().map(Universe.toRead(dataStore, original, END - 99, END)::frame).toList();
    for (int t = END - 99; t <= END; t++) {
      double own = frames.getFirst().feature("ret_1h").at(t);
      double below = 0;
      for (FeatureFrame other : frames.subList(1, 3)) {
        below += (1 + Math.signum(own - other.feature("ret_1h").at(t))) / 2;
      }
      assertThat(frames.getFirst().feature("ret_1h_xrank").at(t)).isEqualTo(below / 2);
    }
  }
}
