package dev.selvedge.skills.source;

/**
 * An origin to read now.
 *
 * @param address where to reach it this once, which may hold credentials that the user typed
 * @param crawled whether a crawl came upon it, so that it may well hold no skill
 */
public record Wanted(Origin origin, String address, boolean crawled) {
  public Wanted(Origin origin, String address) {
    this(origin, address, false);
  }

  public Wanted(Origin origin) {
    this(origin, origin.location());
  }

  @Override
  public String toString() {
    return origin.label();
  }
}
