package dev.selvedge.skills.rank;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Signal;
import dev.selvedge.search.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The inputs of the fitted models, by name. Searching and fitting both take them from here. */
public final class Features {
  /** A query of up to this many terms is short, and one of three times as many is long. */
  private static final double SHORT = 7;

  /** Of a longer message, the wording of its start and its end is read. */
  private static final int WORDS_READ = 80;

  /** A line of up to this many words may name a task without asking for it. */
  private static final int ONE_LINE = 14;

  private Features() {}

  /** From zero for a query of a few words to one for a task that is spelled out. */
  public static double length(int terms) {
    return Math.clamp(Math.log((terms + 1) / SHORT) / Math.log(3), 0, 1);
  }

  /** How a message is put, whatever the catalog holds: its words, word pairs and vector. */
  public static Map<String, Double> wording(String message, @Nullable Vector vector) {
    List<String> words = new ArrayList<>(Words.of(message));
    if (words.size() > WORDS_READ) {
      words.subList(WORDS_READ / 2, words.size() - WORDS_READ / 2).clear();
    }
    words.replaceAll(word -> Character.isDigit(word.charAt(0)) ? "0" : word);
    Set<String> marks = new HashSet<>();
    for (int i = 0; i < words.size(); i++) {
      marks.add("'" + words.get(i));
      marks.add(i == 0 ? "^" + words.get(i) : "'" + words.get(i - 1) + " " + words.get(i));
    }
    Stream.of("?", "!").filter(message::contains).forEach(marks::add);
    Map<String, Double> features = new HashMap<>();
    marks.forEach(mark -> features.put(mark, 1.5 / Math.sqrt(marks.size() + 2.0)));
    String mood = Asking.asks(message) ? "asks" : message.contains("?") ? "wonders" : "tells";
    features.put(mood + (words.size() > ONE_LINE ? ".long" : ".short"), 0.5);
    for (int i = 0; vector != null && i < vector.dimensions(); i++) {
      features.put("v" + i, (double) vector.get(i));
    }
    return features;
  }

  /** How well the best skill matches, on scales that mean the same in a catalog of any size. */
  public static Map<String, Double> evidence(Match best, int terms, int catalogSize) {
    Map<String, Double> features = new HashMap<>();
    Stream.of(
            Signal.COSINE,
            Signal.GIST,
            Signal.LIKELIHOOD,
            Signal.QUERY_IN_TEXT,
            Signal.QUERY_IN_HEADLINE,
            Signal.TITLE_IN_QUERY,
            Signal.PAIRS_IN_TEXT)
        .forEach(
            signal ->
                features.put(signal.name().toLowerCase(Locale.ROOT), (double) best.signal(signal)));
    features.put("terms_in_text", Math.log1p(best.signal(Signal.QUERY_IN_TEXT) * terms));
    features.put("terms_in_headline", Math.log1p(best.signal(Signal.QUERY_IN_HEADLINE) * terms));
    features.put("catalog_size", size(catalogSize));
    return features;
  }

  /** The evidence, with the verdict of the wording model as a log of odds. */
  public static Map<String, Double> need(Map<String, Double> evidence, double wording) {
    Map<String, Double> features = new HashMap<>(evidence);
    features.put("wording", wording);
    return features;
  }

  /** How one candidate stands among the others; {@code share} is its softmax of their scores. */
  public static Map<String, Double> choice(Match match, double share, int terms, int catalogSize) {
    double bounded = Math.clamp(share, 1e-9, 0.99);
    return Map.of(
        "share",
        Math.log(bounded / (1 - bounded)),
        "cosine",
        (double) match.signal(Signal.COSINE),
        "query_in_headline",
        (double) match.signal(Signal.QUERY_IN_HEADLINE),
        "length",
        length(terms),
        "catalog_size",
        size(catalogSize));
  }

  /** The models were fitted on catalogs up to about this size, and are not stretched past it. */
  private static double size(int catalogSize) {
    return Math.log1p(Math.min(catalogSize, 20_000));
  }
}
