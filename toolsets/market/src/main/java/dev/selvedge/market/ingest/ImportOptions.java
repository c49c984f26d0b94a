package dev.selvedge.market.ingest;

import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the user has said about files that do not say it themselves. */
record ImportOptions(
    @Nullable String symbol,
    NumberAndDateFormat.@Nullable Decimals decimals,
    NumberAndDateFormat.@Nullable Dates dates,
    @Nullable PriceType prices) {
  static final ImportOptions NONE = new ImportOptions(null, null, null, null);

  /**
   * For a file that is imported together with the archive's futures. Its spot candles have their
   * names, and would replace them.
   */
  ImportOptions besideFutures(Path file) {
    return prices == null && isUnder(file, "spot/(daily|monthly)/klines")
        ? new ImportOptions(symbol, decimals, dates, PriceType.SPOT)
        : this;
  }

  static boolean isOfFutures(Path file) {
    return isUnder(file, "futures/um/(daily|monthly)");
  }

  private static boolean isUnder(Path file, String folders) {
    return file.toString().replace(File.separatorChar, '/').matches("(?s).*/" + folders + "/.*");
  }
}
