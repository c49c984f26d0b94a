package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which table a file holds, and where its columns are.
 *
 * @param headings as the file spells them
 * @param identifying the columns that may tell instruments apart
 * @param width how many cells a line needs
 * @param isWritten false if the file starts with its data
 */
record Header(
    TableFormat layout,
    Map<String, Integer> positions,
    List<String> headings,
    List<String> identifying,
    int width,
    boolean isWritten) {
  /** In a table without a column for the time, the first of these is it. */
  private static final List<String> OTHER_TIMES = List.of("date", "eventtime", "transactiontime");

  private static final String INSTRUMENTS = "exchange|venue|expiry|expiration|strike|markettype";
  private static final String NAMES =
      "name|instrument|code|tscode|contract|asset|coin|market|stock|security|product|productid|instid|isin|company";

  /** Columns that only repeat what others say. */
  private static final Set<String> UNUSED =
      Set.of(
          "time",
          "date",
          "ignore",
          "takerbuyquotevolume",
          "takerbuyquoteassetvolume",
          "exchange",
          "indexlevel",
          "unnamed");

  /** Reads a line as the header, or as the first data of a file without one. A title is neither. */
  static Optional<Header> of(List<String> cells, String fileName, Map<String, String> given) {
    List<String> names = new ArrayList<>();
    boolean renames = cells.stream().map(ImportOptions::heading).anyMatch(given::containsKey);
    for (String cell : cells) {
      String usual = TableFormat.name(cell);
      names.add(
          given.getOrDefault(
              ImportOptions.heading(cell),
              renames && given.containsValue(usual) ? "other" + usual : usual));
    }
    // Pandas leaves its index without a heading, and yfinance heads it Price.
    if (names.getFirst().matches("|price")
        && names.contains("close")
        && !names.contains("time")
        && !names.contains("date")) {
      names.set(0, "time");
    }
    if (names.contains("open") && !names.contains("close")) {
      Collections.replaceAll(names, names.contains("last") ? "last" : "price", "close");
    }
    for (String other : OTHER_TIMES) {
      if (!names.contains("time")) {
        names.replaceAll(it -> it.equals(other) ? "time" : it);
      }
    }
    Optional<TableFormat> written = TableFormat.ofHeader(names);
    if (written.isPresent()) {
      if (Collections.frequency(names, "close") > 1 && Collections.frequency(names, "open") > 1) {
        throw ToolError.invalid(
            "It has several instruments side by side. Export one to a file, or add a symbol"
                + " column.");
      }
      return Optional.of(of(written.get(), names, cells));
    }
    if (cells.size() < 3 || !cells.getFirst().strip().matches("[0-9][-0-9 :./TZ+]*")) {
      return Optional.empty();
    }
    TableFormat layout = TableFormat.ofFileName(fileName);
    if (layout != TableFormat.KLINES) {
      return Optional.of(of(layout, layout.order(), null));
    }
    // MetaTrader gives the date and the clock a column each.
    List<String> order = new ArrayList<>(cells.get(1).contains(":") ? List.of("date") : List.of());
    // Only Binance's own twelve columns say what follows the volume. In a longer row than most
    // programs write, the sixth may be something else, as Kraken's mean price is.
    int rest = cells.size() - order.size();
    order.addAll(
        cells.size() >= 11
            ? layout.order()
            : layout.order().subList(0, rest == 6 || rest == 7 ? 6 : 5));
    // Such a table's columns are named by their numbers.
    for (int c = 0; c < cells.size(); c++) {
      String named = given.get(Integer.toString(c + 1));
      if (named != null) {
        Collections.replaceAll(order, named, "");
        order.addAll(Collections.nCopies(Math.max(0, c + 1 - order.size()), ""));
        order.set(c, named);
      }
    }
    if (TableFormat.ofHeader(order).isEmpty()) {
      throw ToolError.invalid(
          "--columns leaves it without one of time, open, high, low and close. Give the number of"
              + " each.");
    }
    return Optional.of(of(layout, order, null));
  }

  /** The positions of the columns of candles that have no meaning here, by a name for each. */
  Map<String, Integer> extras(int cells) {
    Map<String, Integer> extras = new LinkedHashMap<>();
    for (int c = 0;
        layout == TableFormat.KLINES && c < (isWritten ? headings.size() : cells < 11 ? cells : 0);
        c++) {
      String heading = isWritten ? headings.get(c) : "" + (c + 1);
      int position = c;
      if (!heading.isBlank()
          && !UNUSED.contains(TableFormat.name(heading))
          && Stream.concat(layout.order().stream(), Stream.of("date", "symbol"))
              .noneMatch(it -> Objects.equals(positions.get(it), position))) {
        String name =
            Texts.head(
                Normalizer.normalize(heading, Normalizer.Form.NFKD)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("\\p{M}", "")
                    .replaceAll("[^a-z0-9]+", "_")
                    .replaceAll("^_|_$", ""),
                40);
        extras.put(
            name.isEmpty() ? "" + (c + 1) : extras.containsKey(name) ? name + "_" + (c + 1) : name,
            c);
      }
    }
    return extras;
  }

  private static Header of(TableFormat layout, List<String> names, @Nullable List<String> written) {
    Map<String, Integer> positions = new HashMap<>();
    int width = 0;
    for (int c = 0; c < names.size(); c++) {
      positions.putIfAbsent(names.get(c), c);
      width = layout.order().contains(names.get(c)) ? c + 1 : width;
    }
    return new Header(
        layout,
        positions,
        requireNonNullElse(written, names),
        names.stream()
            .filter(
                it ->
                    it.matches(
                        positions.containsKey("symbol") ? INSTRUMENTS : INSTRUMENTS + "|" + NAMES))
            .toList(),
        width,
        written != null);
  }

  boolean has(String column) {
    return positions.containsKey(column);
  }
}
