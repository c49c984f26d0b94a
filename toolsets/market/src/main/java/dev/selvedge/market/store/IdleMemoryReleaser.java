package dev.selvedge.market.store;

/**
 * Keeps memory near what is in use. Columns outlive the young generation, and the serial collector
 * would rather grow to a quarter of the machine than sweep the old one. A sweep of a few large
 * arrays takes milliseconds.
 */
final class IdleMemoryReleaser {
  private static final long SLACK = 512L << 20;

  private long floor = used();

  synchronized void sweepIfGrown() {
    long used = used();
    floor = Math.min(floor, used);
    if (used - floor > SLACK) {
      System.gc();
      floor = used();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
