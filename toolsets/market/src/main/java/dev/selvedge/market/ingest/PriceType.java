package dev.selvedge.market.ingest;

import dev.selvedge.market.store.DataKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Whose prices a file of candles holds. Binance gives all of them one name and one layout. */
enum PriceType {
  TRADED(DataKind.KLINES, "klines"),
  MARK(DataKind.MARK, "markPriceKlines"),
  INDEX(DataKind.INDEX, "indexPriceKlines"),
  PREMIUM(DataKind.PREMIUM, "premiumIndexKlines"),
  SPOT(DataKind.SPOT, "spotKlines");

  final DataKind kind;

  /** As the archive names it. It has spot candles under klines too, so that name is our own. */
  final String folder;

  PriceType(DataKind kind, String folder) {
    this.kind = kind;
    this.folder = folder;
  }

  /** Goes by the nearest folder, or the file's own name, that tells. */
  static PriceType of(Path file) {
    // Freqtrade's names.
    for (PriceType prices : List.of(MARK, INDEX)) {
      if (file.toString().matches("(?is).*-\\d+[mhd]-" + prices.name() + "\\.json.*")) {
        return prices;
      }
    }
    for (int part = file.getNameCount() - 1; part >= 0; part--) {
      String name = file.getName(part).toString().toLowerCase(Locale.ROOT);
      for (PriceType prices : values()) {
        if (prices != TRADED && name.contains(prices.folder.toLowerCase(Locale.ROOT))) {
          return prices;
        }
      }
    }
    return TRADED;
  }
}
