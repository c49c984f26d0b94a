package dev.selvedge.bench;

/**
 * One named benchmark.
 *
 * @param usual whether it runs when no suite is named
 */
public record Suite(String name, String summary, boolean usual, Body body) {
  /** Measures, and reports each figure beside its baseline. */
  @FunctionalInterface
  public interface Body {
    void run(BenchContext bench) throws Exception;
  }
}
