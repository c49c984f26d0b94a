package dev.selvedge.skills.rank;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Lazy;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.QuantizedVectors;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.table.TermStatistics;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a query is about, and how far a skill is about the same. A subject is a word that skills are
 * often named after, such as "ansible" or "wedding"; a skill that never mentions it is for
 * something else, however much else they share.
 */
final class TopicMatch {
  private static final Pattern CAPITALIZED = Pattern.compile("(?<=[a-z,] )[A-Z]\\w*");

  /** Mentions in a body at which a skill half dwells on a term. */
  private static final double MENTIONS = 2;

  /** A term whose vector is this near a skill's is as good as mentioned in it. */
  private static final double NEAR = 0.4;

  /** The ways in which a term may matter, each from zero to about one. */
  private enum Weighing {
    /** Skills are named after it. */
    SUBJECT,
    /** They are, and it is a name. */
    PRODUCT,
    /** It says much, and skills that have it tend to have it in their description. */
    TOPIC,
    /** It says much, and it is written as a name here or elsewhere. */
    NAME,
    /** It says much. */
    TELLING
  }

  private final Task task;
  private final List<String> terms;
  private final List<Match> matches;
  private final Lazy<List<Term>> weighed = new Lazy<>(this::weigh);

  TopicMatch(Task task, Snapshot.Found found) {
    this.task = task;
    this.terms = found.terms();
    this.matches = found.matches();
  }

  /** Adds how a match stands to the terms, for the model of whether the catalog has a skill. */
  void describe(Match match, Map<String, Double> features) {
    List<Standing> standings = new ArrayList<>();
    for (Term term : weighed.get()) {
      int count = match.inText(term.place());
      standings.add(
          new Standing(
              term,
              isInHeadline(match, term.place()) ? 1 : count / (count + MENTIONS),
              match.nearness(term.vector()),
              match.inTitle(term.place()) > 0));
    }
    for (Weighing weighing : Weighing.values()) {
      String name = weighing.name().toLowerCase(Locale.ROOT) + ".";
      features.put(name + "most", most(standings, weighing, _ -> 1));
      features.put(name + "lacked", most(standings, weighing, it -> it.dwelling() == 0 ? 1 : 0));
      features.put(name + "passed", most(standings, weighing, it -> 1 - it.dwelling()));
      features.put(name + "far", most(standings, weighing, Standing::distance));
      features.put(
          name + "unmet", most(standings, weighing, it -> it.term().inAnyHeadline() ? 0 : 1));
      features.put(name + "named", most(standings, weighing, it -> it.inName() ? 1 : 0));
      features.put(name + "headed", most(standings, weighing, it -> it.dwelling() == 1 ? 1 : 0));
      features.put(name + "near", most(standings, weighing, Standing::nearness));
      features.put(name + "share_dwelt", share(standings, weighing, Standing::dwelling));
      features.put(name + "share_far", share(standings, weighing, Standing::distance));
      features.put(name + "share_near", share(standings, weighing, Standing::nearness));
    }
  }

  /** One term of the query, by its place among them. */
  private record Term(
      int place, Map<Weighing, Double> weights, QuantizedVectors vector, boolean inAnyHeadline) {}

  /**
   * How one match stands to one term.
   *
   * @param dwelling one for a term of its name or description, and less for mentions in its body
   */
  private record Standing(Term term, double dwelling, double nearness, boolean inName) {
    double weight(Weighing weighing) {
      return term.weights().getOrDefault(weighing, 0.0);
    }

    /** One for a term that the skill neither mentions nor comes near in meaning. */
    double distance() {
      return (1 - dwelling) * (1 - Math.clamp(nearness / NEAR, 0, 1));
    }
  }

  private List<Term> weigh() {
    Set<String> capitalized =
        CAPITALIZED
            .matcher(task.text())
            .results()
            .map(word -> TermTokenizer.stem(word.group().toLowerCase(Locale.ROOT)))
            .collect(toSet());
    return IntStream.range(0, terms.size())
        .mapToObj(term -> weigh(term, capitalized.contains(terms.get(term))))
        .toList();
  }

  private Term weigh(int term, boolean capitalized) {
    String text = terms.get(term);
    TermTable table = TermTable.shipped();
    TermStatistics usage = table.usage(text);
    double telling =
        Math.min(1.2, table.weight(text) / 6)
            * (text.chars().anyMatch(Character::isDigit) ? 0.5 : 1);
    Map<Weighing, Double> weights = new EnumMap<>(Weighing.class);
    weights.put(Weighing.SUBJECT, usage.subjectWeight());
    weights.put(Weighing.PRODUCT, usage.productWeight());
    weights.put(Weighing.TOPIC, telling * Math.min(1, 1.8 * Math.sqrt(usage.headed())));
    // A capitalized word that no public skill has is most likely a product that none is for.
    weights.put(
        Weighing.NAME,
        !table.knows(text)
            ? (capitalized ? 1.5 : 0.5) * telling
            : telling
                * (capitalized ? 1 : usage.proper())
                * Math.min(1, 3 * Math.sqrt(usage.headed())));
    weights.put(Weighing.TELLING, telling);
    return new Term(
        term,
        weights,
        new QuantizedVectors(table.encode(List.of(text))),
        matches.stream().anyMatch(other -> isInHeadline(other, term)));
  }

  private static boolean isInHeadline(Match match, int term) {
    return match.inTitle(term) + match.inSummary(term) > 0;
  }

  private static double most(
      List<Standing> standings, Weighing weighing, ToDoubleFunction<Standing> measure) {
    double most = 0;
    for (Standing standing : standings) {
      most = Math.max(most, standing.weight(weighing) * measure.applyAsDouble(standing));
    }
    return most;
  }

  /** A mean in which the weightiest few terms count for nearly all. */
  private static double share(
      List<Standing> standings, Weighing weighing, ToDoubleFunction<Standing> measure) {
    double all = 0.05;
    double sum = 0;
    for (Standing standing : standings) {
      double weight = standing.weight(weighing);
      all += weight * weight * weight;
      sum += weight * weight * weight * measure.applyAsDouble(standing);
    }
    return sum / all;
  }
}
