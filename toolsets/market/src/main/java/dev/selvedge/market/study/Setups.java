package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;

import dev.selvedge.market.feature.Frame;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Warehouse;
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
final class Setups {
  /** Rows this close share their history, which is most of the work. */
  private static final int STRETCH = 2 * Minutes.WEEK;

  private Setups() {}

  static List<Scan.Occurrence> complete(
      List<Scan.Occurrence> rows, Warehouse warehouse, Revision revision) {
    Map<String, Map<String, JsonNode>> readings = new ConcurrentHashMap<>();
    for (List<Scan.Occurrence> near :
        rows.stream().collect(Collectors.groupingBy(row -> minute(row) / STRETCH)).values()) {
      IntSummaryStatistics span = near.stream().mapToInt(Setups::minute).summaryStatistics();
      Universe universe = Universe.toRead(warehouse, revision, span.getMin(), span.getMax());
      warehouse.each(
          near.stream().map(Scan.Occurrence::symbol).distinct().toList(),
          symbol -> {
            Frame frame = universe.frame(symbol);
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
              return new Scan.Occurrence(
                  row.id(), row.symbol(), row.anchorTime(), setup, row.evidence());
            })
        .toList();
  }

  private static int minute(Scan.Occurrence row) {
    return Minutes.floor(Instant.parse(row.anchorTime()));
  }
}
