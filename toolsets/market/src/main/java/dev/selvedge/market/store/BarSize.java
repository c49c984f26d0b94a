package dev.selvedge.market.store;

/**
 * How a market's candles lie in time.
 *
 * @param closes whether it has sessions, so that nights and weekends are no gaps in its data
 */
public record BarSize(int minutes, boolean closes) {
  public static final BarSize MINUTE = new BarSize(1, false);

  /** Whether the market is worked on as a row of minutes, and not as a list of bars. */
  public boolean isEveryMinute() {
    return equals(MINUTE);
  }

  /** Whether a span is a whole number of bars. In a market that closes, a day always is. */
  public boolean divides(int span) {
    return span % minutes == 0 || (closes && span % EpochMinutes.DAY == 0);
  }

  public String label() {
    return label(minutes);
  }

  /** A span as documents write it, such as 15m, 4h or 3d. */
  public static String label(int span) {
    return span % EpochMinutes.DAY == 0
        ? span / EpochMinutes.DAY + "d"
        : span % 60 == 0 ? span / 60 + "h" : span + "m";
  }
}
