package dev.selvedge.market.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The next revision. Nothing of it can be seen until {@link #commit} replaces one small file. */
public final class RevisionBuilder implements AutoCloseable {
  /** Hears of a row whose minute was taken already. */
  @FunctionalInterface
  public interface Overlaps {
    void found(int row, boolean differs);
  }

  /** How new candles compare with stored ones of the same time. */
  public static final class Agreement {
    public int same;
    public int different;

    /** Those that overlap a stored bar, but start at another minute. */
    public int shifted;
  }

  /** About as many columns as 24 months of candles have, or what an eighth of the heap holds. */
  private static final long MOST_OPEN_COLUMNS =
      Math.min(192, HeapLimit.roomFor(8) / (31L * EpochMinutes.DAY * Double.BYTES));

  private final MarketDataStore dataStore;
  private final ProcessLock lock;
  private final Path scratch;
  private final Optional<Revision> base;
  private final Progress progress;
  private final Map<String, Partition> partitions = new HashMap<>();
  private final Map<String, TableInfo> markets = new HashMap<>();

  /** The months being filled, the last used last. Daily files then cost one write a month. */
  private final LinkedHashMap<String, MonthBuilder> open = new LinkedHashMap<>(16, 0.75f, true);

  public RevisionBuilder(MarketDataStore dataStore, Progress progress) {
    this.dataStore = dataStore;
    this.progress = progress;
    lock =
        ProcessLock.acquire(
            Folders.createPrivate(dataStore.folder()).resolve("import.lock"),
            "Waiting for another import",
            progress);
    try {
      scratch = dataStore.folder().resolve("scratch");
      Folders.delete(scratch);
      Folders.createPrivate(scratch);
      base = dataStore.current();
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    base.ifPresent(
        it -> it.partitions().forEach(partition -> partitions.put(partition.key(), partition)));
    base.ifPresent(
        it ->
            it.symbols()
                .forEach(
                    symbol ->
                        markets.put(
                            symbol,
                            new TableInfo(
                                null,
                                it.bars(symbol),
                                it.partitions(symbol, DataKind.KLINES).stream()
                                    .flatMap(month -> Stream.ofNullable(month.info()))
                                    .flatMap(info -> Stream.ofNullable(info.origin()))
                                    .findFirst()
                                    .orElse(null)))));
  }

  /** Lays rows over what is stored; the later row wins. */
  public void add(Rows rows, Overlaps overlaps) {
    add(rows, TableInfo.PLAIN, overlaps);
  }

  public void add(Rows rows, TableInfo info, Overlaps overlaps) {
    if (rows.kind() == DataKind.KLINES) {
      markets.merge(
          rows.symbol(),
          info,
          (old, given) ->
              given.origin() == null ? new TableInfo(null, given.bars(), old.origin()) : given);
    }
    Map<YearMonth, IntStream.Builder> months = new TreeMap<>();
    int day = -1;
    IntStream.Builder members = IntStream.builder();
    for (int row = 0; row < rows.size(); row++) {
      if (rows.minute(row) / EpochMinutes.DAY != day) {
        day = rows.minute(row) / EpochMinutes.DAY;
        members =
            months.computeIfAbsent(
                EpochMinutes.monthOf(rows.minute(row)), _ -> IntStream.builder());
      }
      members.add(row);
    }
    months.forEach(
        (name, its) -> {
          MonthBuilder month =
              open.computeIfAbsent(
                  Partition.key(rows.kind(), rows.symbol(), info.column(), name.toString()),
                  key -> new MonthBuilder(dataStore, rows, name, partitions.get(key)));
          month.describe(info);
          its.build().forEach(row -> month.put(rows, row, overlaps));
          if (openColumns() >= MOST_OPEN_COLUMNS) {
            storeAllBut(MOST_OPEN_COLUMNS / 2);
          }
        });
  }

  /** What is known of the candles that a market has so far. */
  public Optional<TableInfo> market(String symbol) {
    return Optional.ofNullable(markets.get(symbol));
  }

  /** Compares candles of one month with those that their market has, and changes nothing. */
  public void compare(Rows rows, int barMinutes, Agreement found) {
    YearMonth name = EpochMinutes.monthOf(rows.minute(0));
    String key = Partition.key(rows.kind(), rows.symbol(), null, name.toString());
    if (open.containsKey(key) || partitions.containsKey(key)) {
      MonthBuilder month =
          open.computeIfAbsent(
              key, _ -> new MonthBuilder(dataStore, rows, name, partitions.get(key)));
      IntStream.range(0, rows.size()).forEach(row -> month.compare(rows, row, barMinutes, found));
      if (openColumns() >= MOST_OPEN_COLUMNS) {
        storeAllBut(MOST_OPEN_COLUMNS / 2);
      }
    }
  }

  /** Leaves out what is stored of some symbols. */
  public void remove(Set<String> symbols) {
    partitions.values().removeIf(it -> symbols.contains(it.symbol()));
  }

  /** A folder for the work of this draft, which is emptied when it ends. */
  public Path scratch() {
    return scratch;
  }

  private int openColumns() {
    return open.values().stream().mapToInt(MonthBuilder::columns).sum();
  }

  private void storeAllBut(long keptColumns) {
    progress.checkCancelled();
    List<MonthBuilder> done = new ArrayList<>();
    while (openColumns() > keptColumns) {
      done.add(requireNonNull(open.pollFirstEntry()).getValue());
    }
    dataStore.each(done, month -> month.store(scratch)).forEach(it -> partitions.put(it.key(), it));
  }

  public Revision commit() {
    storeAllBut(0);
    dataStore.trimCopies();
    Revision revision = new Revision(partitions.values());
    dataStore
        .fileStore()
        .put(
            MarketDataStore.manifestOf(revision.id()),
            Json.compact(new Revision.Manifest(Revision.FORMAT, revision.partitions()))
                .getBytes(UTF_8));
    dataStore.fileStore().moveHead(base.map(Revision::id), revision.id());
    return revision;
  }

  @Override
  public void close() {
    try (ProcessLock _ = lock) {
      Folders.delete(scratch);
    }
  }
}
