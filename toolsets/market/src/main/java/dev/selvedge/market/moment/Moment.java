package dev.selvedge.market.moment;

import static java.lang.Double.isNaN;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.Frame;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Warehouse;

/** A market at a time. */
public record Moment(
    @Doc("A lowercase symbol") String symbol,
    @Doc("A time with its offset, floored to the minute") String at) {

  int minute() {
    return Minutes.floor(Minutes.require(at, "at"));
  }

  /** The market, with features from some minutes before this one to some after it. */
  Frame frame(Warehouse warehouse, Revision revision, int before, int after) {
    Frame frame =
        Universe.toRead(warehouse, revision, minute() - before, minute() + after).frame(symbol);
    if (isNaN(frame.close().at(minute()))) {
      throw ToolError.notFound(
          "No candle of '"
              + Texts.shorten(symbol, 40)
              + "' closes at "
              + Minutes.text(minute())
              + ". Symbols are lowercase; list_instruments shows what is covered.");
    }
    return frame;
  }
}
