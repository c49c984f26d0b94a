package dev.selvedge.skills.rank;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Signal;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.index.NamedTechnologies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The inputs of the fitted models, by name. Searching and fitting both take them from here. */
public final class Features {

  /** Of a longer message, the wording of its start and its end is read. */
  private static final int WORDS_READ = 80;

  /** A line of up to this many words may name a task without asking for it. */
  private static final int ONE_LINE = 14;

  /** The best few matches, any of which may be the skill. */
  private static final int LEADERS = 3;

  /** The models saw no longer query, in terms. */
  private static final int MAX_LENGTH = 400;

  private Features() {}

  /** How a message is put, whatever the catalog holds: its words, word pairs and vector. */
  public static Map<String, Double> wording(String message) {
    List<String> words = new ArrayList<>(TermTokenizer.of(message));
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
    String mood =
        RequestDetector.asks(message) ? "asks" : message.contains("?") ? "wonders" : "tells";
    features.put(mood + (words.size() > ONE_LINE ? ".long" : ".short"), 0.5);
    Vector vector = TermTable.shipped().encode(TermTokenizer.terms(words));
    for (int i = 0; i < vector.dimensions(); i++) {
      features.put("v" + i, (double) vector.get(i));
    }
    return features;
  }

  /** How well the best skill matches, with the verdict of the wording model as a log of odds. */
  public static Map<String, Double> need(
      ScoredMatches pool, Match best, int catalogSize, double wording) {
    Map<String, Double> features = match(pool, best, catalogSize);
    features.put("wording", wording);
    return features;
  }

  /**
   * How well the first of {@code ordered} matches, what it lacks, and how it stands to the rest.
   */
  public static Map<String, Double> cover(
      ScoredMatches pool, List<Ranker.Scored> ordered, int catalogSize) {
    Match best = ordered.getFirst().match();
    Map<String, Double> features = match(pool, best, catalogSize);
    pool.subjects.describe(best, features);
    for (RankingFactor factor :
        List.of(
            RankingFactor.WORDS,
            RankingFactor.PASSAGE,
            RankingFactor.PHRASES,
            RankingFactor.PROXIMITY,
            RankingFactor.CONSENSUS,
            RankingFactor.NAME,
            RankingFactor.PRODUCT,
            RankingFactor.CONTEXT,
            RankingFactor.LANGUAGE)) {
      features.put(factor.label(), pool.factor(factor, best));
    }
    features.put("share", ordered.getFirst().share());
    List<Match> leaders = ordered.stream().limit(LEADERS).map(Ranker.Scored::match).toList();
    features.put(
        "leaders.meaning",
        leaders.stream().mapToDouble(it -> it.signal(Signal.MEANING)).max().orElse(0));
    features.put(
        "leaders.gist", leaders.stream().mapToDouble(it -> it.signal(Signal.GIST)).max().orElse(0));

    features.put("skill_length", (double) best.signal(Signal.LENGTH));
    features.put("length", Math.log1p(Math.min(pool.found.length(), MAX_LENGTH)));
    return features;
  }

  /** On scales that mean the same in a catalog of any size. */
  private static Map<String, Double> match(ScoredMatches pool, Match best, int catalogSize) {
    Map<String, Double> features = new HashMap<>();
    for (Signal signal :
        List.of(
            Signal.MEANING,
            Signal.GIST,
            Signal.LIKELIHOOD,
            Signal.QUERY_IN_TEXT,
            Signal.QUERY_IN_HEADLINE,
            Signal.PAIRS_IN_TEXT)) {
      features.put(signal.name().toLowerCase(Locale.ROOT), (double) best.signal(signal));
    }
    int length = Math.min(pool.found.length(), MAX_LENGTH);
    features.put("name_shown", pool.shareOfNameShown(NamedTechnologies.read(best.label())));
    features.put("terms_in_text", Math.log1p(best.signal(Signal.QUERY_IN_TEXT) * length));
    features.put("terms_in_headline", Math.log1p(best.signal(Signal.QUERY_IN_HEADLINE) * length));
    features.put("catalog_size", size(catalogSize));
    return features;
  }

  /** How one candidate stands among the others; {@code share} is its softmax of their scores. */
  public static Map<String, Double> choice(
      ScoredMatches pool, Match match, double share, int catalogSize) {
    double bounded = Math.clamp(share, 1e-9, 0.99);
    return Map.of(
        "share", Math.log(bounded / (1 - bounded)),
        "meaning", (double) match.signal(Signal.MEANING),
        "name_shown", pool.shareOfNameShown(NamedTechnologies.read(match.label())),
        "query_in_headline", (double) match.signal(Signal.QUERY_IN_HEADLINE),
        "length", pool.length(),
        "catalog_size", size(catalogSize));
  }

  /** The models were fitted on catalogs up to about this size, and are not stretched past it. */
  private static double size(int catalogSize) {
    return Math.log1p(Math.min(catalogSize, 20_000));
  }
}
