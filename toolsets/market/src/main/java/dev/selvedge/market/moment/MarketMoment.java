package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import java.util.List;

/** A market at a time. */
public record MarketMoment(
    @Doc("A lowercase symbol") String symbol,
    @Doc("A time with its offset, floored to the minute") String at) {

  int minute() {
    return EpochMinutes.floor(EpochMinutes.require(at, "at"));
  }

  /** The market, with features from some minutes before this one to some after it. */
  FeatureFrame frame(MarketDataStore dataStore, Revision revision, int before, int after) {
    FeatureFrame frame =
        Universe.toRead(dataStore, revision, minute() - before, minute() + after).frame(symbol);
    if (isNaN(frame.close().at(minute()))) {
      throw ToolError.notFound(
          "No candle of '"
              + Texts.shorten(symbol, 40)
              + "' closes at "
              + EpochMinutes.text(minute())
              + ". "
              + coverage(revision));
    }
    return frame;
  }

  private String coverage(Revision revision) {
    List<Partition> months = revision.partitions(symbol, DataKind.KLINES);
    return months.isEmpty()
        ? "Symbols are lowercase."
            + DidYouMean.suggest(Texts.head(symbol, 40), revision.symbols())
            + " list_instruments, or `selvedge market instruments`, names them."
        : "Its candles run from "
            + EpochMinutes.text(months.getFirst().first())
            + " to "
            + EpochMinutes.text(months.getLast().last())
            + ", perhaps with gaps.";
  }
}
