package dev.selvedge.search.encoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Lazy;
import dev.selvedge.formats.json.Json;
import dev.selvedge.search.text.Entry;
import dev.selvedge.search.text.Words;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes the {@link Embedding} of documents. Each depends on its own text alone, so it can be cached
 * by content and carried to another machine.
 */
public final class Embedder {
  /** Raised when the same text and encoder would give another embedding. */
  public static final int VERSION = 1;

  private static final int TITLE_REPEATS = 5;
  private static final int SUMMARY_REPEATS = 3;

  /** The built-in tokenizer's whole words. They bound the words ever encoded at about 21,000. */
  private static final Lazy<Set<String>> VOCABULARY = new Lazy<>(Embedder::readVocabulary);

  /** Keeps the vectors of single words between runs, as {@link Vector#bytes}. */
  public interface WordStore {
    WordStore NONE =
        new WordStore() {
          @Override
          public Map<String, byte[]> read(List<String> words) {
            return Map.of();
          }

          @Override
          public void write(Map<String, byte[]> vectors) {}
        };

    /** The vectors of those words that have one. */
    Map<String, byte[]> read(List<String> words);

    void write(Map<String, byte[]> vectors);
  }

  private final Encoder encoder;
  private final WordStore store;
  private final Map<String, Vector> wordVectors = new HashMap<>();

  /** An embedder serves one thread, and holds up to 35 MB of word vectors while it is kept. */
  public Embedder(Encoder encoder, WordStore store) {
    this.encoder = encoder;
    this.store = store;
  }

  public List<Embedding> embed(List<Entry> entries) {
    List<Map<String, Integer>> counts = entries.parallelStream().map(Embedder::count).toList();
    learn(counts);
    List<Vector> summaries =
        encoder.encodeDocuments(entries.stream().map(Embedder::summaryText).toList());
    return IntStream.range(0, entries.size())
        .parallel()
        .mapToObj(i -> new Embedding(summaries.get(i), gist(counts.get(i), summaries.get(i))))
        .toList();
  }

  /** What the encoder reads of an entry as one text. */
  public static String summaryText(Entry entry) {
    return entry.title().replace('-', ' ').replace('_', ' ') + ". " + entry.summary();
  }

  private static Map<String, Integer> count(Entry entry) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    count(entry.title(), TITLE_REPEATS, counts);
    count(entry.summary(), SUMMARY_REPEATS, counts);
    count(entry.body(), 1, counts);
    return counts;
  }

  private static void count(String text, int repeats, Map<String, Integer> counts) {
    Set<String> vocabulary = VOCABULARY.get();
    for (String word : Words.of(text)) {
      if (vocabulary.contains(word)) {
        counts.merge(word, repeats, Integer::sum);
      }
    }
  }

  private void learn(List<Map<String, Integer>> counts) {
    List<String> unknown =
        counts.stream()
            .flatMap(words -> words.keySet().stream())
            .filter(word -> !wordVectors.containsKey(word))
            .distinct()
            .toList();
    Map<String, byte[]> stored = store.read(unknown);
    List<String> missing = unknown.stream().filter(word -> !stored.containsKey(word)).toList();
    List<Vector> encoded = encoder.encodeDocuments(missing);
    Map<String, byte[]> made = new LinkedHashMap<>();
    for (int i = 0; i < missing.size(); i++) {
      made.put(missing.get(i), encoded.get(i).bytes());
    }
    store.write(made);
    // Fresh vectors go through their stored form too, so that a resumed run gives the same result.
    for (Map<String, byte[]> vectors : List.of(stored, made)) {
      vectors.forEach((word, bytes) -> wordVectors.put(word, Vector.read(bytes, 0, bytes.length)));
    }
  }

  private Vector gist(Map<String, Integer> counts, Vector summary) {
    float[] sum = new float[summary.dimensions()];
    counts.forEach(
        (word, count) -> {
          Vector vector = requireNonNull(wordVectors.get(word));
          if (vector.dimensions() != sum.length) {
            throw new EncoderFailure("The encoder changed the length of its vectors.", null);
          }
          vector.addTo(sum, (float) Math.sqrt(count));
        });
    return Vector.of(sum);
  }

  private static Set<String> readVocabulary() {
    try {
      String json = new String(OnnxEncoder.resource(OnnxEncoder.BUILT_IN_TOKENIZER), UTF_8);
      return Json.parse(json, "the tokenizer").path("model").path("vocab").propertyNames().stream()
          .filter(word -> word.length() > 1 && !Words.isFiller(word))
          .filter(word -> word.chars().allMatch(letter -> letter >= 'a' && letter <= 'z'))
          .collect(toSet());
    } catch (IOException e) {
      throw new EncoderFailure("The encoder's vocabulary could not be read: " + e, e);
    }
  }
}
