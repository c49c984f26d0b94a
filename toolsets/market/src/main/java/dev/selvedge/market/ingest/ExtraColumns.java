package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.store.DataKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps the numbers in the columns of one file of candles that have no meaning here. */
final class ExtraColumns {
  private static final int MOST = 100;

  private final RowSpool spool;
  private final Map<String, Integer> positions;
  private final Map<String, Map<String, RowSpool.Table>> bySymbol = new TreeMap<>();
  private final Map<String, Integer> unread = new TreeMap<>();

  ExtraColumns(DataLine first, RowSpool spool) {
    this.spool = spool;
    positions = first.header().extras(first.cells().size());
    if (positions.size() > MOST) {
      throw ToolError.tooLarge(
          "It has over " + MOST + " columns besides the candles. Export fewer.");
    }
  }

  void read(DataLine line, String symbol, int minute) {
    positions.forEach(
        (name, position) -> {
          try {
            double value =
                position < line.cells().size()
                    ? line.notation().number(line.cells().get(position).strip())
                    : NaN;
            if (!isNaN(value)) {
              bySymbol
                  .computeIfAbsent(symbol, _ -> new TreeMap<>())
                  .computeIfAbsent(name, _ -> spool.newTable(DataKind.EXTRA, symbol))
                  .add(minute, line.number(), value);
            }
          } catch (IllegalArgumentException _) {
            unread.merge(name, 1, Integer::sum);
          }
        });
  }

  Map<String, RowSpool.Table> of(String symbol) {
    return bySymbol.getOrDefault(symbol, Map.of());
  }

  void report(Path file, ImportNotices findings) {
    List<String> kept =
        bySymbol.values().stream()
            .flatMap(it -> it.keySet().stream())
            .distinct()
            .map(it -> FeatureRegistry.COLUMN + it)
            .toList();
    if (!kept.isEmpty()) {
      findings.add(
          ImportNotices.Sort.EXTRA_COLUMN,
          file,
          0,
          "New features: "
              + String.join(", ", kept)
              + ". Each counts as known when its candle closes, so use none that was computed from"
              + " later prices.");
    }
    unread.forEach(
        (name, cells) ->
            findings.add(
                ImportNotices.Sort.EXTRA_COLUMN,
                file,
                0,
                "Left out of the column '"
                    + name
                    + "', for being no number: "
                    + Units.count(cells, "cell")
                    + "."));
  }
}
