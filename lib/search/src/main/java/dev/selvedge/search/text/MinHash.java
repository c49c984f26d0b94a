package dev.selvedge.search.text;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A small sketch of a text's {@link Shingles}, for finding likely copies without reading them. */
public final class MinHash {
  /** Texts with a Jaccard of 0.95 share no band about once in 6,000 pairs. */
  public static final int BANDS = 8;

  private static final int ROWS = 8;
  private static final int BINS = BANDS * ROWS;

  /** The length of {@link #bytes}. */
  public static final int BYTES = BINS * Short.BYTES;

  private final short[] bins;

  private MinHash(short[] bins) {
    this.bins = bins;
  }

  public static MinHash of(List<String> words) {
    return of(Shingles.hashCodes(words));
  }

  /**
   * From the hash codes of the words. Hashes each shingle once and keeps the least in each bin; an
   * empty bin borrows the next.
   */
  public static MinHash of(int[] words) {
    long[] least = new long[BINS];
    Arrays.fill(least, Long.MAX_VALUE);
    for (long hash : Shingles.hashes(words)) {
      int bin = (int) (hash & (BINS - 1));
      least[bin] = Math.min(least[bin], hash >>> 6);
    }
    short[] bins = new short[BINS];
    for (int bin = 0; bin < BINS; bin++) {
      int steps = 0;
      while (least[(bin + steps) % BINS] == Long.MAX_VALUE) {
        steps++;
      }
      bins[bin] = (short) Shingles.mix(least[(bin + steps) % BINS] + steps);
    }
    return new MinHash(bins);
  }

  public static MinHash read(ByteBuffer bytes) {
    short[] bins = new short[BINS];
    bytes.asShortBuffer().get(bins);
    return new MinHash(bins);
  }

  public byte[] bytes() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    bytes.asShortBuffer().put(bins);
    return bytes.array();
  }

  /** A key that near-identical texts are likely to share and others are not. */
  public long band(int band) {
    long key = band;
    for (int row = 0; row < ROWS; row++) {
      key = Shingles.mix(key * 65_599 + bins[row * BANDS + band]);
    }
    return key;
  }

  /** An estimate of the Jaccard similarity, good to about 0.03 near 0.95. */
  public double similarity(MinHash other) {
    int same = 0;
    for (int bin = 0; bin < BINS; bin++) {
      same += bins[bin] == other.bins[bin] ? 1 : 0;
    }
    return same / (double) BINS;
  }
}
