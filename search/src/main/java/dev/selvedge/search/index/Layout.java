package dev.selvedge.search.index;

import dev.selvedge.search.text.MinHash;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The fields of a document in Lucene. */
final class Layout {
  /** Raised whenever an index written by older code would be read wrongly. */
  static final String FORMAT = "1";

  static final String FORMAT_KEY = "format";

  static final String ID = "id";
  static final String TITLE = "title";
  static final String SUMMARY = "summary";

  /** Title, summary and body together, with positions. */
  static final String TEXT = "text";

  /** The whole title as one term. */
  static final String EXACT_TITLE = "exact";

  static final String BAND = "band";

  /** The lengths of the three searched fields and the owner's marks, in one number. */
  static final String SHAPE = "shape";

  /** A number that identical texts share, as do most near-identical ones. */
  static final String TWIN = "twin";

  static final String SKETCH = "sketch";
  static final String EMBEDDING = "embedding";
  static final String SIGNS = "signs";

  /** Held here, because a logger that nobody holds is collected and forgets its level. */
  private static final Logger LUCENE_LOG = Logger.getLogger("org.apache.lucene");

  private Layout() {}

  /** Stops Lucene's advice, on standard error, to turn on a vector API that we have no use for. */
  static void quietLucene() {
    LUCENE_LOG.setLevel(Level.SEVERE);
  }

  static long shape(int title, int summary, int text, int marks) {
    return (long) text << 32 | (long) summary << 18 | (long) title << 8 | (marks & 0xFF);
  }

  static int marks(long shape) {
    return (int) (shape & 0xFF);
  }

  static int titleLength(long shape) {
    return (int) (shape >>> 8 & 0x3FF);
  }

  static int summaryLength(long shape) {
    return (int) (shape >>> 18 & 0x3FFF);
  }

  static int textLength(long shape) {
    return (int) (shape >>> 32);
  }

  static String exactTitle(List<String> words) {
    return String.join(" ", words);
  }

  static String band(MinHash sketch, int band) {
    return Long.toString(sketch.band(band), Character.MAX_RADIX);
  }
}
