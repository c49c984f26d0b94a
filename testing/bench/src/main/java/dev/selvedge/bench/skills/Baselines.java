package dev.selvedge.bench.skills;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.skills.rank.LabelledQuery;
import dev.selvedge.skills.rank.RankingMetrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;

/** Plain BM25 and plain hybrid search, written apart from the product's, to compare it with. */
final class Baselines {
  private static final double K1 = 1.2;
  private static final double B = 0.75;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  private final List<InProcessHome.Indexed> skills;
  private final List<Vector> vectors;
  private final Bm25 headlines;
  private final Bm25 wholeTexts;

  /** Indexes only the words of the given queries. */
  Baselines(List<InProcessHome.Indexed> skills, List<String> queries) {
    this.skills = skills;
    vectors = skills.stream().map(it -> TermTable.shipped().encode(it.entry().headline())).toList();
    Set<String> asked = queries.stream().flatMap(Baselines::words).collect(toSet());
    headlines =
        new Bm25(
            skills.stream().map(it -> it.skill().name() + " " + it.skill().description()).toList(),
            asked);
    wholeTexts =
        new Bm25(
            skills.stream()
                .map(
                    it ->
                        it.skill().name()
                            + " "
                            + it.skill().description()
                            + " "
                            + it.entry().body())
                .toList(),
            asked);
  }

  /** BM25 of name and description plus BM25 with the body; if dense, plus the cosine. */
  RankingMetrics.Outcome answer(LabelledQuery query, boolean dense) {
    double[] scores = new double[skills.size()];
    headlines.addTo(scores, query.query());
    wholeTexts.addTo(scores, query.query());
    if (dense) {
      double[] cosines =
          vectors.stream().mapToDouble(TermTable.shipped().encode(query.query())::cosine).toArray();
      scaleToUnit(scores);
      scaleToUnit(cosines);
      Arrays.setAll(scores, i -> scores[i] + cosines[i]);
    }
    List<Set<String>> offered = new ArrayList<>();
    while (offered.size() < RankingMetrics.DEPTH) {
      int best = 0;
      for (int i = 1; i < scores.length; i++) {
        best = scores[i] > scores[best] ? i : best;
      }
      offered.add(LabelledQuery.namesOf(skills.get(best).skill()).collect(toSet()));
      scores[best] = -1;
    }
    return new RankingMetrics.Outcome(query, offered);
  }

  private static void scaleToUnit(double[] scores) {
    double least = Arrays.stream(scores).min().orElse(0);
    double range = Math.max(1e-9, Arrays.stream(scores).max().orElse(0) - least);
    Arrays.setAll(scores, i -> (scores[i] - least) / range);
  }

  private static Stream<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .filter(word -> !EnglishAnalyzer.ENGLISH_STOP_WORDS_SET.contains(word));
  }

  private static final class Bm25 {
    private record Posting(int text, int count) {}

    private final Map<String, List<Posting>> postings = new HashMap<>();
    private final int[] lengths;
    private final double meanLength;

    Bm25(List<String> texts, Set<String> asked) {
      lengths = new int[texts.size()];
      for (int text = 0; text < lengths.length; text++) {
        List<String> words = words(texts.get(text)).toList();
        lengths[text] = words.size();
        Map<String, Integer> counts = new HashMap<>();
        words.stream().filter(asked::contains).forEach(word -> counts.merge(word, 1, Integer::sum));
        for (Map.Entry<String, Integer> count : counts.entrySet()) {
          postings
              .computeIfAbsent(count.getKey(), _ -> new ArrayList<>())
              .add(new Posting(text, count.getValue()));
        }
      }
      meanLength = Arrays.stream(lengths).average().orElse(1);
    }

    void addTo(double[] scores, String query) {
      for (String word : words(query).toList()) {
        List<Posting> holders = postings.getOrDefault(word, List.of());
        double rarity =
            Math.log(1 + (lengths.length - holders.size() + 0.5) / (holders.size() + 0.5));
        for (Posting posting : holders) {
          double norm = K1 * (1 - B + B * lengths[posting.text()] / meanLength);
          scores[posting.text()] += rarity * posting.count() / (posting.count() + norm);
        }
      }
    }
  }
}
