package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.outcome.BaselineOutcomes;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.RevisionBuilder;
import dev.selvedge.market.store.Rows;
import dev.selvedge.market.store.TableInfo;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** One import: files are read side by side, and laid over the stored data in order. */
final class ImportBatch {
  private static final int MOST_IN_A_BATCH = 16;
  private static final long BATCH_BYTES = 24 << 20;

  private final MarketDataStore dataStore;
  private final RevisionBuilder draft;
  private final ImportNotices findings;
  private final Progress progress;
  private final Set<String> symbols = new TreeSet<>();
  private final Map<String, Map<Integer, Path>> candleFilesByStart = new TreeMap<>();
  private long count;
  private long repeats;
  private int firstRepeat;

  ImportBatch(
      MarketDataStore dataStore, RevisionBuilder draft, ImportNotices findings, Progress progress) {
    this.dataStore = dataStore;
    this.draft = draft;
    this.findings = findings;
    this.progress = progress;
  }

  ImportResult take(List<Path> files, ImportOptions hints) {
    Function<Path, ImportOptions> hintsOf =
        files.stream().anyMatch(ImportOptions::isOfFutures) ? hints::besideFutures : _ -> hints;
    for (int done = 0; done < files.size(); ) {
      progress.checkCancelled();
      progress.report("Importing", done, files.size());
      List<Path> batch = batch(files, done);
      takeBatch(batch, hintsOf);
      done += batch.size();
    }
    if (count == 0) {
      throw ToolError.invalid(
          "Nothing was imported. "
              + findings.listed.stream()
                  .filter(it -> it.kind() == ImportNotices.Sort.SKIPPED_FILE)
                  .limit(5)
                  .map(it -> it.file() + ": " + it.message())
                  .reduce((a, b) -> a + " " + b)
                  .orElse("No zip, CSV, JSON or Parquet file was found there."));
    }
    Revision revision = draft.commit();
    candleFilesByStart.forEach(
        (symbol, starts) ->
            GapFinder.beforeFiles(
                dataStore, revision.partitions(symbol, DataKind.KLINES), starts, findings));
    new BaselineOutcomes(dataStore).prepare(revision, progress);
    return ImportResult.of(List.copyOf(symbols), count, revision, findings);
  }

  /** The next files: one for each thread, and more while they take little room in waiting. */
  private List<Path> batch(List<Path> files, int start) {
    int end = start;
    long bytes = 0;
    while (end < files.size()
        && end - start < MOST_IN_A_BATCH
        && (end - start < dataStore.threads() || bytes < BATCH_BYTES)) {
      bytes += files.get(end++).toFile().length();
    }
    return files.subList(start, end);
  }

  private void takeBatch(List<Path> batch, Function<Path, ImportOptions> hints) {
    Map<Path, RowSpool> spools = new HashMap<>();
    batch.forEach(path -> spools.put(path, new RowSpool(draft.scratch())));
    try {
      for (DataFile file :
          dataStore.each(
              batch,
              path ->
                  DataFile.read(
                      path,
                      hints.apply(path),
                      requireNonNull(spools.get(path)),
                      dataStore,
                      progress))) {
        findings.addAll(file.findings());
        file.tables().forEach(table -> take(table, file.path()));
      }
    } finally {
      spools.values().forEach(RowSpool::close);
    }
  }

  private void take(RowSpool.Table table, Path file) {
    TableOrigin source = table.source;
    if (source == null) {
      store(table, TableInfo.PLAIN, file);
      return;
    }
    TableInfo stored = draft.market(table.symbol).orElse(null);
    TableInfo info;
    RowSpool.Table candles;
    IntUnaryOperator end;
    try {
      CandleSurvey survey = new CandleSurvey(table);
      BarSize bars = survey.bars(source, stored == null ? null : stored.bars());
      boolean closes = bars.closes() || (stored != null && stored.bars().closes());
      info =
          new TableInfo(
              null,
              new BarSize(bars.minutes(), closes),
              table.kind == DataKind.KLINES ? table.instrument : null);
      end = survey.ends(info.bars());
      candles = bars.minutes() == 1 ? table : table.moved(end);
      if (stored != null && table.kind == DataKind.KLINES) {
        InstrumentGuard.check(draft, candles, info, stored, source.hints().replace());
      }
    } catch (ToolError e) {
      if (e.code() != ErrorCode.VALIDATION) {
        throw e;
      }
      findings.add(ImportNotices.Sort.SKIPPED_FILE, file, 0, e.getMessage());
      return;
    }
    store(candles, info, file);
    table.extras.forEach(
        (name, column) ->
            column
                .moved(end)
                .forEach(
                    rows -> draft.add(rows, new TableInfo(name, info.bars(), null), (_, _) -> {})));
  }

  private void store(RowSpool.Table table, TableInfo info, Path file) {
    GapFinder gaps = new GapFinder(table.kind, info.bars(), file);
    repeats = 0;
    table.forEach(
        rows -> {
          draft.add(rows, info, (row, differs) -> noteOverlap(rows, row, differs, file));
          gaps.see(rows);
        });
    if (repeats > 0) {
      findings.add(
          ImportNotices.Sort.OVERLAP,
          file,
          firstRepeat,
          Units.count(repeats, "row") + " repeated what was already there.");
    }
    findings.addAll(gaps.finish());
    symbols.add(table.symbol);
    count += table.size();
    if (table.kind == DataKind.KLINES && info.bars().isEveryMinute()) {
      candleFilesByStart
          .computeIfAbsent(table.symbol, _ -> new HashMap<>())
          .put(gaps.first(), file);
    }
  }

  private void noteOverlap(Rows rows, int row, boolean differs, Path file) {
    if (differs) {
      findings.add(
          ImportNotices.Sort.CONFLICT,
          file,
          rows.line(row),
          "Replaces a different row for the minute ending "
              + EpochMinutes.text(rows.minute(row))
              + ".");
    } else if (repeats++ == 0) {
      firstRepeat = rows.line(row);
    }
  }
}
