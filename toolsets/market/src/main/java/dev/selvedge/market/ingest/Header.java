package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which table a file holds, and where its columns are.
 *
 * @param headings as the file spells them
 * @param width how many cells a line needs
 * @param isWritten false if the file starts with its data
 */
record Header(
    TableFormat layout,
    Map<String, Integer> positions,
    List<String> headings,
    int width,
    boolean isWritten) {
  /** In a table without a column for the time, the first of these is it. */
  private static final List<String> OTHER_TIMES = List.of("date", "eventtime", "transactiontime");

  /** Reads a line as the header, or as the first data of a file without one. A title is neither. */
  static Optional<Header> of(List<String> cells, String fileName) {
    List<String> names = new ArrayList<>(cells.stream().map(TableFormat::name).toList());
    for (String other : OTHER_TIMES) {
      if (!names.contains("time")) {
        names.replaceAll(it -> it.equals(other) ? "time" : it);
      }
    }
    Optional<TableFormat> written = TableFormat.ofHeader(names);
    if (written.isPresent()) {
      return Optional.of(of(written.get(), names, cells));
    }
    if (cells.size() < 3 || !cells.getFirst().strip().matches("[0-9][-0-9 :./TZ+]*")) {
      return Optional.empty();
    }
    TableFormat layout = TableFormat.ofFileName(fileName);
    // Only Binance's own twelve columns say what follows the volume.
    return Optional.of(
        of(
            layout,
            layout == TableFormat.KLINES && cells.size() < 11
                ? layout.order().subList(0, Math.clamp(cells.size(), 5, 6))
                : layout.order(),
            null));
  }

  private static Header of(TableFormat layout, List<String> names, @Nullable List<String> written) {
    Map<String, Integer> positions = new HashMap<>();
    int width = 0;
    for (int c = 0; c < names.size(); c++) {
      positions.putIfAbsent(names.get(c), c);
      width = layout.order().contains(names.get(c)) ? c + 1 : width;
    }
    return new Header(
        layout, positions, requireNonNullElse(written, names), width, written != null);
  }

  boolean has(String column) {
    return positions.containsKey(column);
  }
}
