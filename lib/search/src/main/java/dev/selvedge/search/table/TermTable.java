package dev.selvedge.search.table;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.TermTokenizer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32;

/**
 * A vector, and its {@link TermStatistics}, for each of the terms that {@link TermTokenizer#terms}
 * commonly gives. The meaning of a text is the sum of its terms' vectors, each weighted by log(1 +
 * count).
 *
 * <p>The file is used as it lies, so that loading it costs a start next to nothing. It holds the
 * number of terms and of dimensions, a byte for each dimension of each term, each term's scale as a
 * float, each term's usage in five bytes, and the terms in ASCII, each ended by a line feed.
 */
public final class TermTable {
  private static final int HEADER = 2 * Integer.BYTES;
  private static final int USAGE_BYTES = 5;
  private static final int ABSENT = -1;

  /** The length of an unknown term's vector, which is that of a fairly common term's. */
  private static final float UNKNOWN_LENGTH = 3;

  private static final Lazy<TermTable> SHIPPED =
      new Lazy<>(() -> new TermTable(Resources.bytes(TermTable.class, "terms.bin")));

  private final byte[] file;
  private final ByteBuffer numbers;
  private final int dimensions;
  private final int scalesAt;
  private final int usagesAt;
  private final String id;

  /** Where each term starts in the file, and where the last one ends. */
  private final int[] starts;

  /** An open-addressed hash table of each term's row plus one. */
  private final int[] slots;

  private TermTable(byte[] file) {
    this.file = file;
    numbers = ByteBuffer.wrap(file);
    int size = numbers.getInt(0);
    dimensions = numbers.getInt(Integer.BYTES);
    scalesAt = HEADER + size * dimensions;
    usagesAt = scalesAt + size * Float.BYTES;
    starts = new int[size + 1];
    slots = new int[4 * Integer.highestOneBit(size)];
    int at = usagesAt + size * USAGE_BYTES;
    for (int row = 0; row < size; row++) {
      starts[row] = at;
      int hash = 0;
      for (byte letter = file[at++]; letter != '\n'; letter = file[at++]) {
        hash = 31 * hash + letter;
      }
      int slot = firstSlot(hash);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = row + 1;
    }
    starts[size] = at;
    CRC32 checksum = new CRC32();
    checksum.update(file, scalesAt, file.length - scalesAt);
    id = "table-" + Long.toHexString(checksum.getValue());
  }

  public static TermTable shipped() {
    return SHIPPED.get();
  }

  /** Changes whenever the table is trained again. */
  public String id() {
    return id;
  }

  public int dimensions() {
    return dimensions;
  }

  public boolean knows(String term) {
    return rowOf(term) != ABSENT;
  }

  public TermStatistics usage(String term) {
    int row = rowOf(term);
    if (row == ABSENT) {
      return TermStatistics.UNKNOWN;
    }
    int at = usagesAt + row * USAGE_BYTES;
    return new TermStatistics(
        Byte.toUnsignedInt(file[at]) / 20.0,
        Byte.toUnsignedInt(file[at + 1]) / 255.0,
        Byte.toUnsignedInt(file[at + 2]) / 255.0,
        Byte.toUnsignedInt(file[at + 3]) / 255.0,
        Byte.toUnsignedInt(file[at + 4]));
  }

  /** The length of a term's vector: how much training found it to say, from about one to seven. */
  public double weight(String term) {
    int row = rowOf(term);
    if (row == ABSENT) {
      return UNKNOWN_LENGTH;
    }
    int squares = 0;
    for (int at = HEADER + row * dimensions, end = at + dimensions; at < end; at++) {
      squares += file[at] * file[at];
    }
    return Math.sqrt(squares) * numbers.getFloat(scalesAt + row * Float.BYTES);
  }

  /** The meaning of a query, a title or a summary. */
  public Vector encode(String text) {
    return encode(TermTokenizer.terms(TermTokenizer.of(text)));
  }

  /**
   * The same from terms. Each unknown word points its own way, drawn from its spelling, so that a
   * private name, or a word of another language, is still near itself.
   */
  public Vector encode(List<String> terms) {
    float[] sum = sum(terms.stream().mapToInt(this::rowOf).toArray());
    terms.stream()
        .filter(term -> !knows(term) && term.chars().noneMatch(Character::isDigit))
        .distinct()
        .forEach(
            term -> {
              SplittableRandom signs = new SplittableRandom(term.hashCode());
              float step = (float) (Math.log(2) * UNKNOWN_LENGTH / Math.sqrt(dimensions));
              for (int i = 0; i < dimensions; i++) {
                sum[i] += signs.nextBoolean() ? step : -step;
              }
            });
    return Vector.of(sum);
  }

  /**
   * The meaning of a long text, from the {@link #rowOf} each term. Its unknown words are mostly
   * identifiers, and are left out.
   */
  public Vector encode(int[] rows) {
    return Vector.of(sum(rows.clone()));
  }

  private float[] sum(int[] rows) {
    Arrays.sort(rows);
    float[] sum = new float[dimensions];
    int first = 0;
    for (int i = 1; i <= rows.length; i++) {
      if (i == rows.length || rows[i] != rows[first]) {
        if (rows[first] != ABSENT) {
          add(rows[first], (float) Math.log(1 + i - first), sum);
        }
        first = i;
      }
    }
    return sum;
  }

  private void add(int row, float weight, float[] sum) {
    float scale = weight * numbers.getFloat(scalesAt + row * Float.BYTES);
    int at = HEADER + row * dimensions;
    for (int i = 0; i < sum.length; i++) {
      sum[i] += scale * file[at + i];
    }
  }

  /** Negative for a term that the table lacks. */
  public int rowOf(String term) {
    int slot = firstSlot(term.hashCode());
    while (slots[slot] != 0 && !spells(slots[slot] - 1, term)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slots[slot] - 1;
  }

  private int firstSlot(int hash) {
    return ((hash * 0x9E3779B9) >>> 12) & (slots.length - 1);
  }

  private boolean spells(int row, String term) {
    int at = starts[row];
    if (starts[row + 1] - at - 1 != term.length()) {
      return false;
    }
    for (int i = 0; i < term.length(); i++) {
      if (file[at + i] != term.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
