package dev.selvedge.search.index;

import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.MinHash;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The fields of a document in Lucene. */
final class IndexFields {
  /** Raised whenever an index written by older code would be read wrongly. */
  private static final int VERSION = 2;

  static final String FORMAT_KEY = "format";

  static final String ID = "id";
  static final String TITLE = "title";
  static final String SUMMARY = "summary";

  /** Title, summary and body together, with positions. */
  static final String TEXT = "text";

  /** The whole title as one term. */
  static final String EXACT_TITLE = "exact";

  static final String BAND = "band";

  /**
   * What {@link DocumentColumns} holds: the id, the lengths of the three searched fields, the
   * owner's marks, a number that identical texts share, as do most near-identical ones, and the
   * table's signs.
   */
  static final String ROW = "row";

  /** The MinHash, then the owner's label. */
  static final String SKETCH = "sketch";

  /** The table's vectors of the headline and of the body. */
  static final String EMBEDDING = "embedding";

  static final String ENCODED = "encoded";
  static final String ENCODED_SIGNS = "encoded-signs";

  /** Held here, because a logger that nobody holds is collected and forgets its level. */
  private static final Logger LUCENE_LOG = Logger.getLogger("org.apache.lucene");

  private IndexFields() {}

  /** Stops Lucene's advice, on standard error, to turn on a vector API that we have no use for. */
  static void quietLucene() {
    LUCENE_LOG.setLevel(Level.SEVERE);
  }

  /** An index is made again for another table, since its vectors would be in another space. */
  static String format() {
    return VERSION + " " + TermTable.shipped().id();
  }

  static long shape(int title, int summary, int text) {
    return (long) text << 32 | (long) summary << 16 | title;
  }

  static int titleLength(long shape) {
    return (int) (shape & 0xFFFF);
  }

  static int summaryLength(long shape) {
    return (int) (shape >>> 16 & 0xFFFF);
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
