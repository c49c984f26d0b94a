package dev.selvedge.search.text;

import java.util.Arrays;
import java.util.List;

/** The set of five-word runs in a text, which says how much of it another text repeats. */
public final class Shingles {
  private static final int WORDS = 5;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  /** Sorted and distinct. */
  private final long[] hashes;

  private Shingles(long[] hashes) {
    this.hashes = hashes;
  }

  public static Shingles of(List<String> words) {
    long[] hashes = hashes(hashCodes(words));
    Arrays.sort(hashes);
    int distinct = 0;
    for (int i = 0; i < hashes.length; i++) {
      if (distinct == 0 || hashes[i] != hashes[distinct - 1]) {
        hashes[distinct++] = hashes[i];
      }
    }
    return new Shingles(Arrays.copyOf(hashes, distinct));
  }

  /** The share of all their shingles that both texts have. */
  public double jaccard(Shingles other) {
    int shared = 0;
    int mine = 0;
    int theirs = 0;
    while (mine < hashes.length && theirs < other.hashes.length) {
      int order = Long.compare(hashes[mine], other.hashes[theirs]);
      shared += order == 0 ? 1 : 0;
      mine += order <= 0 ? 1 : 0;
      theirs += order >= 0 ? 1 : 0;
    }
    return shared / (double) (hashes.length + other.hashes.length - shared);
  }

  static int[] hashCodes(List<String> words) {
    return words.stream().mapToInt(String::hashCode).toArray();
  }

  /** A hash for each run, in order. A text of under five words is one run. */
  static long[] hashes(int[] words) {
    long[] hashes = new long[Math.max(1, words.length - WORDS + 1)];
    for (int start = 0; start < hashes.length; start++) {
      long hash = 0;
      for (int i = start; i < Math.min(start + WORDS, words.length); i++) {
        hash = (hash + words[i]) * ODD;
      }
      hashes[start] = mix(hash);
    }
    return hashes;
  }

  static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
