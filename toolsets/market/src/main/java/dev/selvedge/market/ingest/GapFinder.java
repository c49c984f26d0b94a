package dev.selvedge.market.ingest;

import static java.lang.Double.isNaN;

import dev.selvedge.formats.text.Units;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Column;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Rows;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * Finds what is missing from one table, and the flat candles with which the archive goes on after a
 * delisting. It is shown the months in order, and their rows in any.
 */
final class GapFinder {
  private static final int IDLE_MINUTES = 360;
  private static final int VOLUME = DataKind.KLINES.columns().indexOf(Column.VOLUME);

  private final DataKind kind;
  private final BarSize bars;
  private final Path file;
  private final ImportNotices findings = new ImportNotices();
  private final int[] lines = new int[31 * EpochMinutes.DAY];
  private final BitSet present = new BitSet();
  private final BitSet idle = new BitSet();
  private int origin;
  private int first;
  private int before;
  private int idleRun;
  private int idleLine;

  GapFinder(DataKind kind, BarSize bars, Path file) {
    this.bars = bars;
    this.kind = kind;
    this.file = file;
  }

  /** The rows lie in one month. */
  void see(Rows rows) {
    int start = EpochMinutes.firstOf(EpochMinutes.monthOf(rows.minute(0)));
    if (start != origin) {
      endMonth();
      origin = start;
    }
    for (int row = 0; row < rows.size(); row++) {
      int at = rows.minute(row) - origin;
      lines[at] = present.get(at) ? lines[at] : rows.line(row);
      present.set(at);
      idle.set(at, kind == DataKind.KLINES && bars.isEveryMinute() && rows.value(row, VOLUME) == 0);
    }
  }

  ImportNotices finish() {
    endMonth();
    return findings;
  }

  /** The table's earliest minute, once it is finished. */
  int first() {
    return first;
  }

  private void endMonth() {
    for (int at = present.nextSetBit(0); at >= 0; at = present.nextSetBit(at + 1)) {
      if (before == 0) {
        first = origin + at;
      } else if (origin + at - before > longestStep()) {
        findings.add(
            ImportNotices.Sort.GAP,
            file,
            lines[at],
            describe(before, origin + at - bars.minutes() + 1));
      }
      before = origin + at;
      idleLine = idleRun == 0 ? lines[at] : idleLine;
      idleRun = idle.get(at) ? idleRun + 1 : 0;
      if (idleRun == IDLE_MINUTES) {
        findings.add(
            ImportNotices.Sort.IDLE,
            file,
            idleLine,
            "Nothing trades for six hours or more from here, as after a delisting. Leave such"
                + " minutes out of a study with feature.trade_count_1h gt 0.");
      }
    }
    present.clear();
  }

  private int longestStep() {
    return switch (kind) {
      case KLINES, MARK, INDEX, PREMIUM, SPOT ->
          bars.closes() ? 5 * EpochMinutes.DAY : bars.minutes();
      case METRICS, DEPTH, QUOTES -> 5;
      case FUNDING, TRADES, LIQUIDATIONS, EXTRA -> Integer.MAX_VALUE;
    };
  }

  /**
   * Reports the stored candles' gaps that end where a file starts.
   *
   * @param starts the file that starts at each minute
   */
  static void beforeFiles(
      MarketDataStore dataStore,
      List<Partition> months,
      Map<Integer, Path> starts,
      ImportNotices findings) {
    int before = 0;
    for (Partition month : months) {
      double[] close = new double[month.last() - month.first() + 1];
      if (month.rows() < close.length) {
        dataStore.read(List.of(month), Column.CLOSE, month.first(), close);
      }
      for (int i = 0; i < close.length; i++) {
        if (!isNaN(close[i])) {
          int minute = month.first() + i;
          Path file = before > 0 && minute - before > 1 ? starts.get(minute) : null;
          if (file != null) {
            findings.add(ImportNotices.Sort.GAP, file, 0, describe(before, minute));
          }
          before = minute;
        }
      }
    }
  }

  private static String describe(int before, int after) {
    return Units.count(after - before - 1, "minute")
        + " missing after "
        + EpochMinutes.text(before)
        + ".";
  }
}
