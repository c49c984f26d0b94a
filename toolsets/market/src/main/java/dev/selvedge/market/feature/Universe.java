package dev.selvedge.market.feature;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.PackedExtremes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All markets of a revision around one period, for the length of one call. */
public final class Universe {
  /** More than a window's aggregate and a sequence together reach back. */
  private static final int LEAD = 2 * EpochMinutes.DAY + 1;

  /**
   * Covers a week's rank of a reading that is a day old. See also {@link
   * FeatureFrame#reachingBack}.
   */
  private static final int HISTORY = 8 * EpochMinutes.DAY + 120;

  private static final long MOST_RANKED_MINUTES = 250_000_000;

  private final @Nullable MarketDataStore dataStore;
  private final Revision revision;
  private final int from;
  private final int to;
  private final int ahead;
  private final Queue<double[]> spare = new ConcurrentLinkedQueue<>();
  private final int first;
  private final int last;
  private final Lazy<List<Feature>> describing;
  private final Map<String, CrossSectionalRanks> ranks = new HashMap<>();

  private Universe(
      @Nullable MarketDataStore dataStore, Revision revision, int from, int to, int ahead) {
    this.dataStore = dataStore;
    this.revision = revision;
    this.from = from;
    this.to = to;
    this.ahead = ahead;
    first = revision.first();
    last = revision.last();
    describing = new Lazy<>(() -> FeatureRegistry.describing(revision));
  }

  /** For a study: features reach back far enough for any clause, and candles a week ahead. */
  public static Universe toStudy(MarketDataStore dataStore, Revision revision, int from, int to) {
    return new Universe(dataStore, revision, from - LEAD, to, EpochMinutes.WEEK);
  }

  /** For reading features from one minute to another, and nothing outside them. */
  public static Universe toRead(MarketDataStore dataStore, Revision revision, int from, int to) {
    return new Universe(dataStore, revision, from, to, 0);
  }

  /**
   * Whether a feature can be made of bars of a size, which its formula shows on a market without
   * any.
   */
  public static boolean canCompute(Feature feature, BarSize bars) {
    if (bars.isEveryMinute()) {
      return true;
    }
    FeatureFrame empty =
        new FeatureFrame(
            new Universe(null, Revision.EMPTY, 0, 0, 0),
            "",
            new MinuteGrid(new Timeline(bars, new int[0]), new ArrayDeque<>()));
    empty.feature(feature);
    return !empty.wasTooCoarse();
  }

  public FeatureFrame frame(String symbol) {
    BarSize bars = revision.bars(symbol);
    if (!bars.isEveryMinute()) {
      // Bars are few, and a span of trading time has no fixed length, so all are read.
      int end = ahead == 0 ? to : Integer.MAX_VALUE;
      int[] ends =
          requireNonNull(dataStore).barEnds(revision.partitions(symbol, DataKind.KLINES, 0, end));
      return new FeatureFrame(
          this,
          symbol,
          new MinuteGrid(
              new Timeline(bars, IntStream.of(ends).filter(it -> it <= end).toArray()),
              new ArrayDeque<>()));
    }
    List<Partition> candles =
        revision.partitions(symbol, DataKind.KLINES, from - HISTORY, to + ahead);
    if (candles.isEmpty()) {
      return new FeatureFrame(this, symbol, new MinuteGrid(from, 0, spare));
    }
    // Markets share one grid, and so their arrays, unless one would leave most of it empty.
    MinuteGrid own = grid(candles.getFirst().first(), candles.getLast().last());
    MinuteGrid common = grid(first, last);
    return new FeatureFrame(this, symbol, own.length < common.length / 2 ? own : common);
  }

  private MinuteGrid grid(int firstCandle, int lastCandle) {
    int origin = Math.max(from, firstCandle - LEAD) - HISTORY;
    return new MinuteGrid(
        origin, Math.max(0, Math.min(to + ahead, lastCandle) - origin + 1), spare);
  }

  List<Feature> describing() {
    return describing.get();
  }

  boolean has(String symbol, DataKind kind) {
    return !revision.partitions(symbol, kind).isEmpty();
  }

  int firstCandle(String symbol) {
    return revision.partitions(symbol, DataKind.KLINES).stream()
        .mapToInt(Partition::first)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  FeatureFrame minutesOf(String symbol, List<DataKind> kinds) {
    List<Partition> months =
        kinds.stream().flatMap(kind -> revision.partitions(symbol, kind).stream()).toList();
    int origin =
        Math.max(from - HISTORY, months.stream().mapToInt(Partition::first).min().orElse(to));
    int end =
        Math.min(
            ahead == 0 ? to : last,
            months.stream().mapToInt(Partition::last).max().orElse(0) + LEAD);
    return new FeatureFrame(
        this,
        symbol,
        new MinuteGrid(
            origin, months.isEmpty() ? 0 : Math.max(0, end - origin + 1), new ArrayDeque<>()));
  }

  double[] read(
      String symbol, Column column, @Nullable String name, Timeline timeline, double[] into) {
    if (into.length == 0) {
      return into;
    }
    List<Partition> months =
        revision
            .partitions(symbol, column.kind(), timeline.minute(0), timeline.minute(into.length - 1))
            .stream()
            .filter(it -> Objects.equals(it.column(), name))
            .toList();
    return timeline.isEveryMinute()
        ? requireNonNull(dataStore).read(months, column, timeline.minute(0), into)
        : requireNonNull(dataStore).readAt(months, column, timeline.ends(), into);
  }

  /** The rows of a grid that have candles, if no month lacks one between its first and its last. */
  Optional<BitSet> unbrokenCandles(String symbol, int origin, int length) {
    BitSet rows = new BitSet(length);
    for (Partition month :
        revision.partitions(symbol, DataKind.KLINES, origin, origin + length - 1)) {
      if (month.rows() != month.last() - month.first() + 1) {
        return Optional.empty();
      }
      rows.set(
          Math.clamp(month.first() - origin, 0, length),
          Math.clamp(month.last() + 1 - origin, 0, length));
    }
    return Optional.of(rows);
  }

  PackedExtremes extremes(String symbol, Column column, int first, int end) {
    return requireNonNull(dataStore)
        .extremes(revision.partitions(symbol, DataKind.KLINES, first, end), column, first, end);
  }

  synchronized CrossSectionalRanks crossRanks(String feature) {
    int start = Math.max(from, first);
    int end = Math.min(to, last);
    return ranks.computeIfAbsent(
        feature,
        _ -> {
          long ranked = (ranks.size() + 1L) * revision.symbols().size() * (end - start);
          if (ranked > MOST_RANKED_MINUTES) {
            throw ToolError.tooLarge(
                "Cross-market ranks take at most 250 million market-minutes in one study. Shorten"
                    + " the period.");
          }
          if (ranked * Character.BYTES > 3 * HeapLimit.roomFor(4)) {
            throw ToolError.tooLarge(
                "Java has too little memory for cross-market ranks of "
                    + Units.count(ranked, "market-minute")
                    + ". "
                    + HeapLimit.ADVICE
                    + " Or shorten the period.");
          }
          return new CrossSectionalRanks(this, revision.symbols(), feature, start, end);
        });
  }
}
