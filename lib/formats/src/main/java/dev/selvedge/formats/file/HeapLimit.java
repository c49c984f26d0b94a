package dev.selvedge.formats.file;

/** Lets a batch pass over one item that this process has no memory for, and go on. */
public final class HeapLimit {
  public static final String ADVICE = "Allow it more, for example with SELVEDGE_JAVA_OPTS=-Xmx4g.";

  private HeapLimit() {}

  /** The largest size that fits, for work that holds this many copies of it at once. */
  public static long roomFor(int copies) {
    return Runtime.getRuntime().maxMemory() / copies;
  }
}
