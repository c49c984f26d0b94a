package dev.selvedge.search.index;

import dev.selvedge.search.text.TermTokenizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;

/** The terms of a query that an index knows, with their weights and which stand near which. */
final class QueryTerms {
  /** Of a longer query the most telling terms are kept. */
  static final int MAX_TERMS = 160;

  /** Terms this many places apart in the query, or fewer, count as near. */
  private static final int NEAR = 3;

  /** How slowly repeating a word in the query stops adding to its weight. */
  private static final float REPEAT_SATURATION = 2;

  /**
   * One distinct term.
   *
   * @param emphasis one for a term said once, rising towards three
   * @param rarity BM25's inverse document frequency
   * @param share the term's share of all text in the index
   * @param holding the number of documents that have it
   */
  record Word(
      String text, BytesRef bytes, float emphasis, float rarity, double share, long holding) {}

  final List<Word> words;

  /** The number of terms in the query, repeats and unknown ones included. */
  final int length;

  /** The distinct terms that no document has. */
  final List<String> unknown;

  /** For the terms a and b, at {@code a * size + b}: the pair's number, or -1. */
  final int[] adjacentPairs;

  /** As {@link #adjacentPairs}, in either order and with other terms between. */
  final int[] nearPairs;

  final int adjacentCount;
  private final float fairScore;

  /** For each near pair, the rarity of its commoner term. */
  final List<Float> nearRarities = new ArrayList<>();

  QueryTerms(IndexReader reader, List<String> texts) throws IOException {
    List<List<String>> sequences =
        texts.stream().map(TermTokenizer::of).map(TermTokenizer::terms).toList();
    Map<String, Integer> counts = new LinkedHashMap<>();
    sequences.forEach(terms -> terms.forEach(term -> counts.merge(term, 1, Integer::sum)));
    length = sequences.stream().mapToInt(List::size).sum();
    List<Word> known = lookUp(reader, counts);
    Set<String> others = new LinkedHashSet<>(counts.keySet());
    known.forEach(word -> others.remove(word.text()));
    unknown = List.copyOf(others);
    words =
        known.stream()
            .sorted(Comparator.comparingDouble(word -> -word.emphasis() * word.rarity()))
            .limit(MAX_TERMS)
            .toList();

    double all =
        known.stream().mapToDouble(Word::rarity).sum()
            + unknown.size() * rarity(reader.maxDoc() + 1L, 1);
    fairScore = (float) Math.max(1e-6, 0.8 * all / Math.sqrt(counts.size() + 1.0));

    int size = words.size();
    Map<String, Integer> numbers = new HashMap<>();
    words.forEach(word -> numbers.put(word.text(), numbers.size()));
    adjacentPairs = new int[size * size];
    nearPairs = new int[size * size];
    Arrays.fill(adjacentPairs, -1);
    Arrays.fill(nearPairs, -1);
    int adjacent = 0;
    for (List<String> terms : sequences) {
      int[] row = terms.stream().mapToInt(term -> numbers.getOrDefault(term, -1)).toArray();
      for (int i = 0; i < row.length; i++) {
        for (int j = i + 1; j <= i + NEAR && j < row.length; j++) {
          int a = row[i];
          int b = row[j];
          if (a < 0 || b < 0 || a == b) {
            continue;
          }
          if (j == i + 1 && adjacentPairs[a * size + b] < 0) {
            adjacentPairs[a * size + b] = adjacent++;
          }
          if (nearPairs[a * size + b] < 0) {
            nearPairs[a * size + b] = nearRarities.size();
            nearPairs[b * size + a] = nearRarities.size();
            nearRarities.add(Math.min(words.get(a).rarity(), words.get(b).rarity()));
          }
        }
      }
    }
    adjacentCount = adjacent;
  }

  /**
   * The BM25F score of a document that answers the query fairly well. Where even the best scores
   * less, as when a small collection shares one common word with the query, signals stay small.
   */
  float fairScore() {
    return fairScore;
  }

  /** The known terms in their order, then unknown ones. */
  List<String> all() {
    return Stream.concat(words.stream().map(Word::text), unknown.stream().limit(MAX_TERMS))
        .toList();
  }

  static float rarity(long documents, long holding) {
    return (float) Math.log(1 + (documents - holding + 0.5) / (holding + 0.5));
  }

  private static List<Word> lookUp(IndexReader reader, Map<String, Integer> counts)
      throws IOException {
    List<TermsEnum> dictionaries = new ArrayList<>();
    for (LeafReaderContext leaf : reader.leaves()) {
      dictionaries.add(Terms.getTerms(leaf.reader(), IndexFields.TEXT).iterator());
    }
    double allText = reader.getSumTotalTermFreq(IndexFields.TEXT);
    List<Word> known = new ArrayList<>();
    for (Map.Entry<String, Integer> term : counts.entrySet()) {
      BytesRef bytes = new BytesRef(term.getKey());
      long holding = 0;
      long occurrences = 0;
      for (TermsEnum dictionary : dictionaries) {
        if (dictionary.seekExact(bytes)) {
          holding += dictionary.docFreq();
          occurrences += dictionary.totalTermFreq();
        }
      }
      if (holding > 0) {
        int count = term.getValue();
        float emphasis = count * (REPEAT_SATURATION + 1) / (count + REPEAT_SATURATION);
        known.add(
            new Word(
                term.getKey(),
                bytes,
                emphasis,
                rarity(reader.maxDoc(), holding),
                occurrences / allText,
                holding));
      }
    }
    return known;
  }
}
