package dev.selvedge.search.index;

import dev.selvedge.search.encoder.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** Picks the best documents by one score, letting no family of copies fill the list. */
final class TopDocuments {
  private static final int MAX_TWINS = 3;
  private static final int BUCKETS = 1024;

  /** The documents whose counts stay in the processor's nearest cache. */
  private static final int BLOCK = 1024;

  private TopDocuments() {}

  /**
   * Scores by how many signs a document's vector shares with the query's. A scan of 250,000 takes a
   * millisecond or two, so there is no graph to build or to keep.
   */
  static float[] bySigns(long[][] signs, Vector query) {
    long[] wanted = query.signs();
    float[] scores = new float[signs[0].length];
    long[] differing = new long[BLOCK];
    for (int start = 0; start < scores.length; start += BLOCK) {
      int size = Math.min(BLOCK, scores.length - start);
      Arrays.fill(differing, 0);
      for (int word = 0; word < wanted.length; word++) {
        countDiffering(signs[word], start, size, wanted[word], differing);
      }
      for (int i = 0; i < size; i++) {
        scores[start + i] = wanted.length * Long.SIZE + 1 - (int) differing[i];
      }
    }
    return scores;
  }

  /** In a loop of its own, this runs on vector instructions. */
  private static void countDiffering(
      long[] signs, int start, int size, long wanted, long[] counts) {
    for (int i = 0; i < size; i++) {
      counts[i] += Long.bitCount(signs[start + i] ^ wanted);
    }
  }

  /** Up to {@code size} of the eligible documents with a score above zero, best first. */
  static int[] best(float[] scores, BitSet eligible, int[] twins, int size) {
    float highest = 0;
    for (float score : scores) {
      if (score > highest) {
        highest = score;
      }
    }
    if (highest == 0) {
      return new int[0];
    }
    // A histogram finds the score that lets just enough through, so only those are sorted.
    float scale = (BUCKETS - 1) / highest;
    int[] histogram = new int[BUCKETS];
    for (float score : scores) {
      histogram[(int) (score * scale)]++;
    }
    int bucket = BUCKETS;
    int above = 0;
    for (long wanted = size * 3L / 2; ; wanted = above * 4L) {
      while (bucket > 0 && above < wanted) {
        above += histogram[--bucket];
      }
      int[] picked = pick(scores, eligible, twins, size, scale, bucket, above);
      if (picked.length == size || bucket == 0) {
        return picked;
      }
    }
  }

  /** The best few of a set that is small, or seldom asked for. */
  static BitSet few(float[] scores, BitSet among, int size) {
    PriorityQueue<Integer> best =
        new PriorityQueue<>(Comparator.comparingDouble(doc -> scores[doc]));
    float least = -1;
    for (int doc = among.nextSetBit(0); doc >= 0; doc = among.nextSetBit(doc + 1)) {
      if (scores[doc] > least) {
        best.add(doc);
        if (best.size() > size) {
          least = scores[best.remove()];
        }
      }
    }
    BitSet docs = new BitSet();
    best.forEach(docs::set);
    return docs;
  }

  private static int[] pick(
      float[] scores, BitSet eligible, int[] twins, int size, float scale, int bucket, int above) {
    List<Integer> docs = new ArrayList<>(Math.min(above, 4 * size));
    for (int doc = 0; doc < scores.length; doc++) {
      if (scores[doc] * scale >= bucket && scores[doc] > 0 && eligible.get(doc)) {
        docs.add(doc);
      }
    }
    // Ties go by content, so that the order in which documents were added does not decide them.
    docs.sort(
        (a, b) ->
            scores[a] != scores[b]
                ? Float.compare(scores[b], scores[a])
                : Integer.compare(twins[a], twins[b]));
    Map<Integer, Integer> seen = new HashMap<>();
    int[] picked = new int[size];
    int count = 0;
    for (int i = 0; i < docs.size() && count < size; i++) {
      if (seen.merge(twins[docs.get(i)], 1, Integer::sum) <= MAX_TWINS) {
        picked[count++] = docs.get(i);
      }
    }
    return Arrays.copyOf(picked, count);
  }
}
