package dev.selvedge.market.outcome;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.DerivedCache;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The outcomes of every minute. They depend on no query, so each month's are counted once, by day,
 * and a study only adds days up.
 */
public final class BaselineOutcomes {
  private final MarketDataStore dataStore;
  private final DerivedCache months;

  public BaselineOutcomes(MarketDataStore dataStore) {
    this.dataStore = dataStore;
    months = new DerivedCache(dataStore.folder().resolve("cache/reference-v4"));
  }

  /** Counts the months that are new, so that the first study need not. */
  public void prepare(Revision revision, Progress progress) {
    dataStore.each(
        revision.partitions().stream()
            .filter(
                it ->
                    it.kind() == DataKind.KLINES
                        && it.bars().isEveryMinute()
                        && !months.has(name(revision, it)))
            .toList(),
        "Counting outcomes",
        progress,
        month -> of(revision, month).length);
  }

  /** Adds one market's minutes of a period to a tally. */
  public void addTo(
      DailyCounts tally, Revision revision, String symbol, Outcomes outcomes, int from, int to) {
    if (!revision.bars(symbol).isEveryMinute()) {
      tally.add(DailyCounts.of(outcomes, outcomes.candles(from, to)));
      return;
    }
    // A day is whole if the period leaves out none of its candles, as where the data starts.
    int firstDay =
        from / EpochMinutes.DAY
            + (IntStream.range(from - from % EpochMinutes.DAY, from).anyMatch(outcomes::hasCandle)
                ? 1
                : 0);
    int lastDay = (to + 1) / EpochMinutes.DAY - 1;
    boolean wholeDays = firstDay <= lastDay;
    IntStream ragged =
        wholeDays
            ? IntStream.concat(
                IntStream.range(from, firstDay * EpochMinutes.DAY),
                IntStream.rangeClosed((lastDay + 1) * EpochMinutes.DAY, to))
            : IntStream.rangeClosed(from, to);
    tally.add(DailyCounts.of(outcomes, ragged.filter(outcomes::hasCandle).toArray()));
    if (wholeDays) {
      revision
          .partitions(symbol, DataKind.KLINES, from, to)
          .forEach(month -> tally.add(of(revision, month), firstDay, lastDay));
    }
  }

  private byte[] of(Revision revision, Partition month) {
    String name = name(revision, month);
    return months
        .find(name)
        .orElseGet(
            () -> {
              Function<Column, double[]> read =
                  column ->
                      dataStore.read(
                          reach(revision, month),
                          column,
                          month.first(),
                          new double[month.last() + EpochMinutes.WEEK - month.first() + 1]);
              Outcomes outcomes =
                  new Outcomes(
                      month.first(),
                      read.apply(Column.HIGH),
                      read.apply(Column.LOW),
                      read.apply(Column.CLOSE));
              DailyCounts tally =
                  DailyCounts.of(
                      outcomes,
                      IntStream.rangeClosed(month.first(), month.last())
                          .filter(outcomes::hasCandle)
                          .toArray());
              byte[] bytes = tally.bytes();
              months.put(name, bytes);
              return bytes;
            });
  }

  private static List<Partition> reach(Revision revision, Partition month) {
    return revision.partitions(
        month.symbol(), DataKind.KLINES, month.first(), month.last() + EpochMinutes.WEEK);
  }

  private static String name(Revision revision, Partition month) {
    return Sha256.of(
        reach(revision, month).stream().map(Partition::hash).collect(Collectors.joining()));
  }
}
