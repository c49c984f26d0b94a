package dev.selvedge.skills.source;

/**
 * An origin to read now.
 *
 * @param address where to reach it this once, which may hold credentials that the user typed
 */
public record Wanted(Origin origin, String address) {
  public Wanted(Origin origin) {
    this(origin, origin.location());
  }

  @Override
  public String toString() {
    return origin.label();
  }
}
