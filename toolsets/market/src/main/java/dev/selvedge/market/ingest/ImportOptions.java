package dev.selvedge.market.ingest;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.File;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the user has said about files that do not say it themselves. */
record ImportOptions(
    @Nullable String symbol,
    NumberAndDateFormat.@Nullable Decimals decimals,
    NumberAndDateFormat.@Nullable Dates dates,
    @Nullable PriceType prices,
    Map<String, String> columns,
    int barMinutes,
    @Nullable Hours hours,
    boolean replace) {
  /** When a market trades. */
  enum Hours {
    CONTINUOUS,
    SESSIONS
  }

  static final ImportOptions NONE =
      new ImportOptions(null, null, null, null, Map.of(), 0, null, false);

  private static final List<String> NAMED =
      List.of(
          "time",
          "date",
          "open",
          "high",
          "low",
          "close",
          "volume",
          "quote_volume",
          "count",
          "taker_buy_volume",
          "symbol");

  /** Reads pairs such as {@code open=Eröffnung} into our name for each heading. */
  static Map<String, String> columns(List<String> pairs) {
    Map<String, String> names = new HashMap<>();
    for (String pair :
        pairs.stream().flatMap(Pattern.compile("[,;](?=[^,;]*=)")::splitAsStream).toList()) {
      String[] sides = pair.split("=", 2);
      String name = sides[0].strip().toLowerCase(Locale.ROOT);
      if (sides.length < 2 || !NAMED.contains(name)) {
        throw ToolError.invalid(
            "Write --columns as NAME=HEADING, where NAME is one of "
                + String.join(", ", NAMED)
                + "; not '"
                + Texts.shorten(pair, 40)
                + "'.");
      }
      names.put(heading(sides[1]), name.replace("_", ""));
    }
    return names;
  }

  static String heading(String written) {
    return Normalizer.normalize(written.strip(), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  /**
   * For a file that is imported together with the archive's futures. Its spot candles have their
   * names, and would replace them.
   */
  ImportOptions besideFutures(Path file) {
    return prices == null && isUnder(file, "spot/(daily|monthly)/klines")
        ? new ImportOptions(
            symbol, decimals, dates, PriceType.SPOT, columns, barMinutes, hours, replace)
        : this;
  }

  static boolean isOfFutures(Path file) {
    return isUnder(file, "futures/um/(daily|monthly)");
  }

  static boolean isUnder(Path file, String folders) {
    return file.toString().replace(File.separatorChar, '/').matches("(?s).*/" + folders + "/.*");
  }
}
