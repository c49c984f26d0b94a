package dev.selvedge.market.ingest;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.store.RevisionBuilder;
import dev.selvedge.market.store.TableInfo;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the candles of another instrument out of a market that has the same symbol. */
final class InstrumentGuard {
  private InstrumentGuard() {}

  /** Throws unless the candles can be the market's own. */
  static void check(
      RevisionBuilder draft,
      RowSpool.Table candles,
      TableInfo given,
      TableInfo stored,
      boolean replace) {
    String symbol = candles.symbol;
    if (given.bars().minutes() != stored.bars().minutes()) {
      throw ToolError.invalid(
          "It has "
              + given.bars().label()
              + " bars, and "
              + symbol
              + " has "
              + stored.bars().label()
              + " bars. Keep both with --symbol "
              + symbol
              + "_"
              + given.bars().label()
              + ", or run `selvedge market remove "
              + symbol
              + "` first.");
    }
    RevisionBuilder.Agreement found = new RevisionBuilder.Agreement();
    candles.forEach(rows -> draft.compare(rows, given.bars().minutes(), found));
    if (2 * found.shifted > found.same + found.different + 1) {
      throw ToolError.invalid(
          "Its bars start at other times than those of "
              + symbol
              + ". Give it its own name with --symbol, or run `selvedge market remove "
              + symbol
              + "` first.");
    }
    String advice =
        " Give it its own name with --symbol; add it as the market's spot prices with --prices"
            + " spot; or, if it is the same instrument, add --replace.";
    if (!replace && found.same <= found.different && differ(given.origin(), stored.origin())) {
      throw ToolError.invalid(
          "It holds "
              + words(given.origin())
              + " prices, and "
              + symbol
              + " holds "
              + words(stored.origin())
              + " prices."
              + advice);
    }
    // A correction changes a few candles, and a newer export its last one.
    if (!replace && found.different > 1 && found.different > found.same) {
      throw ToolError.invalid(
          "Its prices differ from those of "
              + symbol
              + " in "
              + Units.number(found.different)
              + " of "
              + Units.count(found.same + (long) found.different, "shared candle")
              + ", as another instrument's would."
              + advice);
    }
  }

  private static boolean differ(@Nullable String one, @Nullable String other) {
    if (one == null || other == null) {
      return false;
    }
    String[] a = one.split("/", -1);
    String[] b = other.split("/", -1);
    return IntStream.range(0, 2)
        .anyMatch(i -> !a[i].isEmpty() && !b[i].isEmpty() && !a[i].equals(b[i]));
  }

  private static String words(@Nullable String origin) {
    return String.valueOf(origin).replace('/', ' ').strip();
  }
}
