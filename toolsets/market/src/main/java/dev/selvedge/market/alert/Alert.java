package dev.selvedge.market.alert;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A saved condition.
 *
 * @param document a canonical scan without a period
 */
record Alert(long id, String name, JsonNode document, Checked checked) {
  /** The last minute that was checked in one market, and its last recurrence; 0 for none. */
  record Mark(int through, int recurred) {}

  /**
   * How far checking has come.
   *
   * @param since where it starts in a market that has no mark yet
   * @param earliest the minute after which data that is filled in counts; by default {@code since}
   * @param revision the data that was checked last
   */
  record Checked(
      int since, Map<String, Mark> marks, @Nullable Integer earliest, @Nullable String revision) {
    Mark of(String symbol) {
      return marks.getOrDefault(symbol, new Mark(since, 0));
    }
  }
}
