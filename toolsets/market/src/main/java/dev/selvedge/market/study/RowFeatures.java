package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;

import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import java.time.Instant;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Adds every feature to a scan's rows. That costs more than the scan, so it waits until asked for.
 */
final class RowFeatures {
  /** Rows this close share their history, which is most of the work. */
  private static final int STRETCH = 2 * EpochMinutes.WEEK;

  private RowFeatures() {}

  static List<ScanResult.Occurrence> complete(
      List<ScanResult.Occurrence> rows, MarketDataStore dataStore, Revision revision) {
    Map<String, Map<String, JsonNode>> readings = new ConcurrentHashMap<>();
    for (List<ScanResult.Occurrence> near :
        rows.stream().collect(Collectors.groupingBy(row -> minute(row) / STRETCH)).values()) {
      IntSummaryStatistics span = near.stream().mapToInt(RowFeatures::minute).summaryStatistics();
      Universe universe = Universe.toRead(dataStore, revision, span.getMin(), span.getMax());
      dataStore.each(
          near.stream().map(ScanResult.Occurrence::symbol).distinct().toList(),
          symbol -> {
            FeatureFrame frame = universe.frame(symbol);
            near.stream()
                .filter(row -> row.symbol().equals(symbol))
                .forEach(row -> readings.put(row.id(), frame.readings(minute(row))));
            return symbol;
          });
    }
    return rows.stream()
        .map(
            row -> {
              Map<String, JsonNode> setup = new TreeMap<>(requireNonNull(readings.get(row.id())));
              setup.putAll(row.setup());
              return new ScanResult.Occurrence(
                  row.id(), row.symbol(), row.anchorTime(), setup, row.evidence());
            })
        .toList();
  }

  private static int minute(ScanResult.Occurrence row) {
    return EpochMinutes.floor(Instant.parse(row.anchorTime()));
  }
}
