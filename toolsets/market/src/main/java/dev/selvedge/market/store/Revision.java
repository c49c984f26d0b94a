package dev.selvedge.market.store;

import dev.selvedge.formats.file.Sha256;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One immutable state of all the data. */
public final class Revision {
  static final int FORMAT = 1;

  public static final Revision EMPTY = new Revision(List.of());

  /** A revision as it is stored. */
  record Manifest(int format, List<Partition> partitions) {}

  private final List<Partition> partitions;
  private final Map<String, List<Partition>> bySymbol;
  private final List<String> symbols;
  private final String id;

  Revision(Collection<Partition> given) {
    partitions = given.stream().sorted(Comparator.comparing(Partition::key)).toList();
    bySymbol = partitions.stream().collect(Collectors.groupingBy(Partition::symbol));
    symbols =
        partitions.stream()
            .filter(it -> it.kind() == DataKind.KLINES)
            .map(Partition::symbol)
            .distinct()
            .sorted()
            .toList();
    id =
        Sha256.of(
            partitions.stream().map(it -> it.identity() + "\n").collect(Collectors.joining()));
  }

  public String id() {
    return id;
  }

  /** The symbols that have candles, in order. */
  public List<String> symbols() {
    return symbols;
  }

  public List<Partition> partitions() {
    return partitions;
  }

  /** In order of time. */
  public List<Partition> partitions(String symbol, DataKind kind) {
    return bySymbol.getOrDefault(symbol, List.of()).stream()
        .filter(it -> it.kind() == kind)
        .toList();
  }

  public List<Partition> partitions(String symbol, DataKind kind, int from, int to) {
    return partitions(symbol, kind).stream()
        .filter(it -> it.last() >= from && it.first() <= to)
        .toList();
  }

  /** A market has one size of bar, and closes if any of its files showed that. */
  public BarSize bars(String symbol) {
    List<Partition> months = partitions(symbol, DataKind.KLINES);
    return months.isEmpty()
        ? BarSize.MINUTE
        : new BarSize(
            months.getFirst().bars().minutes(), months.stream().anyMatch(it -> it.bars().closes()));
  }

  /** The names of the columns that a market's files had besides the candles. */
  public List<String> columns(String symbol) {
    return partitions(symbol, DataKind.EXTRA).stream()
        .flatMap(it -> Stream.ofNullable(it.column()))
        .distinct()
        .toList();
  }

  public boolean has(DataKind kind) {
    return partitions.stream().anyMatch(it -> it.kind() == kind);
  }

  /** The first minute with a candle. */
  public int first() {
    return candles().mapToInt(Partition::first).min().orElse(0);
  }

  public int last() {
    return candles().mapToInt(Partition::last).max().orElse(0);
  }

  private Stream<Partition> candles() {
    return partitions.stream().filter(it -> it.kind() == DataKind.KLINES);
  }
}
