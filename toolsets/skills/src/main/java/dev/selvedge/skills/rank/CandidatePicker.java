package dev.selvedge.skills.rank;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.index.SkillDocuments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes matches off an ordered list one at a time, each as a skill with its copies. */
final class CandidatePicker {
  /**
   * A match that is more like a better one than this gives way, so that the list covers a second
   * reading of a short request before a fifth take on the first.
   */
  private static final double ALIKE = 0.4;

  private static final double SHORT_REPEAT_COST = 4;
  private static final double LONG_REPEAT_COST = 2;

  /** A match that is still in the catalog; {@code share} is that of all its copies together. */
  record Pick(Ranker.Scored scored, Skill matched, DuplicateGrouper.Family family, double share) {}

  private final List<Ranker.Scored> ordered;
  private final List<Ranker.Scored> left;
  private final Snapshot snapshot;
  private final DuplicateGrouper copies;
  private final Function<List<Long>, List<Skill>> offerable;
  private final double repeatCost;
  private final List<Pick> picks = new ArrayList<>();
  private final Set<Long> taken = new HashSet<>();
  private final Map<Long, Double> costs = new HashMap<>();

  /** {@code offerable} gives the rows of those keys of the index that the caller may be offered. */
  CandidatePicker(
      List<Ranker.Scored> ordered,
      double length,
      Snapshot snapshot,
      DuplicateGrouper copies,
      Function<List<Long>, List<Skill>> offerable) {
    this.ordered = ordered;
    this.left = new ArrayList<>(ordered);
    this.snapshot = snapshot;
    this.copies = copies;
    this.offerable = offerable;
    this.repeatCost = SHORT_REPEAT_COST + length * (LONG_REPEAT_COST - SHORT_REPEAT_COST);
  }

  /** The best match that is left of those {@code wanted}; the others are dropped. */
  Optional<Pick> next(Predicate<Ranker.Scored> wanted) throws IOException {
    left.removeIf(wanted.negate());
    if (!picks.isEmpty()) {
      left.replaceAll(other -> after(picks.getLast().scored().match(), other));
      left.sort(Comparator.comparingDouble(other -> -other.score()));
    }
    while (!left.isEmpty()) {
      Ranker.Scored next = left.removeFirst();
      Match match = next.match();
      if (taken.contains(match.id())) {
        continue;
      }
      for (Skill skill : offerable.apply(List.of(match.id()))) {
        if (picks.stream()
            .noneMatch(
                pick -> copies.areCopies(pick.matched(), pick.scored().match(), skill, match))) {
          return Optional.of(take(next, skill));
        }
      }
    }
    return Optional.empty();
  }

  private Pick take(Ranker.Scored scored, Skill skill) throws IOException {
    DuplicateGrouper.Family family = copies.of(skill, scored.match(), snapshot, taken, offerable);
    Set<Long> keys = family.members().map(SkillDocuments::key).collect(toSet());
    taken.addAll(keys);
    double share = 0;
    for (Ranker.Scored other : ordered) {
      share += keys.contains(other.match().id()) ? other.share() : 0;
    }
    picks.add(new Pick(scored, skill, family, share));
    return picks.getLast();
  }

  private Ranker.Scored after(Match picked, Ranker.Scored other) {
    double cost = repeatCost * Math.max(0, picked.similarity(other.match()) - ALIKE);
    double paid = costs.getOrDefault(other.match().id(), 0.0);
    costs.put(other.match().id(), Math.max(cost, paid));
    return new Ranker.Scored(
        other.match(), other.score() - Math.max(0, cost - paid), other.share());
  }
}
