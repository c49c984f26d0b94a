package dev.selvedge.skills.rank;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Doc;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How well a set of queries was answered. A rate is absent where no query counts towards it. */
public record RankingMetrics(
    @Doc("The set of queries, or 'all'") String set,
    @Doc("How many queries have a relevant skill") int tasks,
    @Doc("The share of them whose first candidate is relevant") @Nullable Double hitAt1,
    @Doc("The share with a relevant one in the first five") @Nullable Double hitAt5,
    @Doc("The share of their distinct relevant skills in the first five")
        @Nullable Double recallAt5,
    @Doc("The mean of one over the first relevant rank, to rank ten") @Nullable Double mrr,
    @Doc("The share of them that got no candidate") @Nullable Double emptyRate,
    @Doc("How many queries have no relevant skill") int noSkill,
    @Doc("The share of those that got a candidate all the same") @Nullable Double falseOfferRate) {
  /** Candidates that are read for the reciprocal rank. */
  public static final int DEPTH = 10;

  /** A query, and for each candidate in order the names of the skills that it stands for. */
  public record Outcome(LabelledQuery query, List<Set<String>> offered) {
    public static Outcome of(LabelledQuery query, Finder.Answer answer) {
      return new Outcome(
          query,
          answer.candidates().stream()
              .map(candidate -> candidate.family().flatMap(LabelledQuery::namesOf).collect(toSet()))
              .toList());
    }

    /** The place, from one, of the first candidate among {@code names}; or past any depth. */
    public int rankOf(List<String> names) {
      return IntStream.rangeClosed(1, Math.min(DEPTH, offered.size()))
          .filter(rank -> names.stream().anyMatch(offered.get(rank - 1)::contains))
          .findFirst()
          .orElse(Integer.MAX_VALUE);
    }

    public int rank() {
      return rankOf(query.relevant());
    }

    private double recall() {
      List<List<String>> groups =
          query.groups().isEmpty()
              ? query.relevant().stream().map(List::of).toList()
              : query.groups();
      return groups.stream().filter(group -> rankOf(group) <= 5).count() / (double) groups.size();
    }
  }

  public static RankingMetrics of(String set, List<Outcome> outcomes) {
    List<Outcome> tasks = outcomes.stream().filter(it -> !it.query().relevant().isEmpty()).toList();
    List<Outcome> others = outcomes.stream().filter(it -> it.query().relevant().isEmpty()).toList();
    return new RankingMetrics(
        set,
        tasks.size(),
        mean(tasks, it -> it.rank() == 1 ? 1 : 0),
        mean(tasks, it -> it.rank() <= 5 ? 1 : 0),
        mean(tasks, Outcome::recall),
        mean(tasks, it -> it.rank() <= DEPTH ? 1.0 / it.rank() : 0),
        mean(tasks, it -> it.offered().isEmpty() ? 1 : 0),
        others.size(),
        mean(others, it -> it.offered().isEmpty() ? 0 : 1));
  }

  private static @Nullable Double mean(List<Outcome> outcomes, ToDoubleFunction<Outcome> value) {
    if (outcomes.isEmpty()) {
      return null;
    }
    return Math.round(1000 * outcomes.stream().mapToDouble(value).sum() / outcomes.size()) / 1000.0;
  }
}
