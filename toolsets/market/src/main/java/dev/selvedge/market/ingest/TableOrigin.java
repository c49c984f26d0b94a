package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.Symbols;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table came from, which says what its cells do not.
 *
 * @param name that of the file, or of its entry in a zip
 */
record TableOrigin(Path file, String name, ImportOptions hints) {
  PriceType prices() {
    return requireNonNullElse(hints.prices(), PriceType.of(file));
  }

  boolean isNamedAsInTheArchive() {
    return name.matches("[A-Z0-9]+-\\d+[mhd]-\\d{4}(-\\d\\d){1,2}\\.csv");
  }

  /** The symbol of a line, from its cell if it has one. */
  String symbol(String cell) {
    if (!cell.isEmpty()) {
      return Symbols.of(cell.replaceAll("[\\^=!]", ""))
          .orElseThrow(
              () -> NumberParser.bad(cell, "is not a symbol, which has letters and digits"));
    }
    return Optional.ofNullable(hints.symbol() != null ? hints.symbol() : FileName.of(name).symbol())
        .flatMap(Symbols::of)
        .orElseThrow(
            () ->
                ToolError.invalid(
                    hints.symbol() != null
                        ? "--symbol takes up to 40 letters, digits, '.' and '_'."
                        : "Its name does not say for certain which instrument it holds. Import it"
                            + " alone, with --symbol NAME."));
  }

  /** The dollars in a contract, if the symbol is one of Binance's coin-margined futures; else 0. */
  int contractUsd(String symbol) {
    String named = requireNonNullElse(FileName.of(name).symbol(), symbol);
    return Stream.of(named, symbol).noneMatch(it -> it.matches(".+usd_(perp|\\d{6})"))
            && !ImportOptions.isUnder(file, "futures/cm")
        ? 0
        : named.startsWith("btcusd") ? 100 : 10;
  }

  /** As {@link TableInfo#origin}. {@code shown} is the product that the table's layout suggests. */
  @Nullable String instrument(String shown) {
    FileName named = FileName.of(name);
    List<String> folders = new ArrayList<>();
    for (int part = file.getNameCount() - 2; part >= 0; part--) {
      folders.add(file.getName(part).toString().toLowerCase(Locale.ROOT));
    }
    String venue =
        !named.venue().isEmpty()
            ? named.venue()
            : folders.stream().limit(2).filter(FileName::isVenue).findFirst().orElse("");
    String product =
        !named.product().isEmpty()
            ? named.product()
            : folders.stream()
                .limit(6)
                .filter(it -> it.matches("spot|futures"))
                .findFirst()
                .orElse(shown);
    return venue.isEmpty() && product.isEmpty() ? null : venue + "/" + product;
  }
}
