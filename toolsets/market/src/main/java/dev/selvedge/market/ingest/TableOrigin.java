package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.market.store.Symbols;
import java.nio.file.Path;

/**
 * Where a table came from, which says what its cells do not.
 *
 * @param name that of the file, or of its entry in a zip
 */
record TableOrigin(Path file, String name, ImportOptions hints) {
  PriceType prices() {
    return requireNonNullElse(hints.prices(), PriceType.of(file));
  }

  /** The symbol of a line, from its cell if it has one. */
  String symbol(String cell) {
    String fromName = name.split("[-. ]|_(?![0-9]{6}-)", 2)[0];
    return Symbols.of(cell.isEmpty() ? requireNonNullElse(hints.symbol(), fromName) : cell)
        .orElseThrow(
            () ->
                cell.isEmpty()
                    ? new IllegalArgumentException("it names no symbol; give one with --symbol")
                    : NumberParser.bad(cell, "is not a symbol, which has letters and digits"));
  }
}
