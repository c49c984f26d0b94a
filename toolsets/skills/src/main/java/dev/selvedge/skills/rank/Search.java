package dev.selvedge.skills.rank;

import dev.selvedge.audit.Verdict;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Query;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.rank.Finder.Answer;
import dev.selvedge.skills.rank.Finder.Candidate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one need from one snapshot of the index. */
final class Search {
  /**
   * A candidate is filler with less than this share of the best one's fit, or less than the least.
   */
  private static final double SHARE_OF_BEST = 0.035;

  private static final double MIN_FIT = 0.01;

  /** No copies lift a match with a smaller share of the score to that fit. */
  private static final double MIN_SHARE = 0.0002;

  /**
   * It is filler too if, as the best match, it would leave the catalog no more chance than this.
   */
  private static final double MIN_OWN_COVER = 0.06;

  private static final int SPARE_TRIES = 2;
  private static final int FAVOURITES = 3;

  private final Catalog catalog;
  private final Snapshot snapshot;
  private final DuplicateGrouper copies;
  private final Finder.Wishes wishes;
  private final Unlisted unlisted;

  Search(
      Catalog catalog,
      Snapshot snapshot,
      DuplicateGrouper copies,
      Finder.Wishes wishes,
      Unlisted unlisted) {
    this.unlisted = unlisted;
    this.catalog = catalog;
    this.snapshot = snapshot;
    this.copies = copies;
    this.wishes = wishes;
  }

  ScoredMatches pool(Task task, @Nullable TaskEmbedding encoding) throws IOException {
    Query query =
        task.toQuery(wishes.favourites(), wishes.forModel() ? SkillDocuments.USER_ONLY : 0);
    return new ScoredMatches(
        task, snapshot.search(encoding == null ? query : query.encodedBy(encoding::await)));
  }

  Answer answer(ScoredMatches pool, Ranker judge, int limit) throws IOException {
    int size = snapshot.sizeWithout(SkillDocuments.WITHHELD);
    List<Ranker.Scored> all = judge.order(pool);
    List<Ranker.Scored> ordered =
        all.stream().filter(it -> !Ranker.isWithheld(it.match())).toList();
    CandidatePicker picker = picker(ordered, pool);
    Optional<CandidatePicker.Pick> best = picker.next(_ -> true);
    Skill withheld = withheld(pool, all, best, judge, size);
    Ranker.Chances chances =
        best.isEmpty()
            ? Ranker.Chances.NONE
            : judge.chances(
                pool, ordered.subList(ordered.indexOf(best.get().scored()), ordered.size()), size);
    if (best.isEmpty() || !chances.warrantOffer()) {
      boolean lacking = chances.need() >= Ranker.MIN_NEED && withheld == null;
      return new Answer(
          List.of(),
          List.of(),
          chances,
          withheld,
          lacking ? Finder.Gap.NO_SKILL : Finder.Gap.NONE,
          List.of());
    }

    BiFunction<CandidatePicker.Pick, Double, Candidate> offer =
        (pick, ceiling) -> {
          double choice = judge.choice(pool, pick.scored().match(), pick.share(), size);
          return new Candidate(
              pick.family().original(),
              pick.family().copies(),
              Math.min(ceiling, chances.need() * chances.cover() * choice),
              () -> Explanation.of(pick.scored(), pool, judge.factors(pool)));
        };
    List<Candidate> candidates = new ArrayList<>(List.of(offer.apply(best.get(), 1.0)));
    double least = Math.max(MIN_FIT, SHARE_OF_BEST * candidates.getFirst().fit());
    for (int tried = 1; tried < limit + SPARE_TRIES && candidates.size() < limit; tried++) {
      Optional<CandidatePicker.Pick> pick = picker.next(scored -> scored.share() >= MIN_SHARE);
      Optional<Candidate> next =
          pick.map(it -> offer.apply(it, candidates.getLast().fit()))
              .filter(it -> it.fit() >= least);
      if (next.isEmpty()) {
        break;
      }
      if (judge.cover(pool, List.of(pick.orElseThrow().scored()), size) >= MIN_OWN_COVER) {
        candidates.add(next.get());
      }
    }
    List<Candidate> favourites =
        favourites(pool, ordered, candidates).stream()
            .map(pick -> offer.apply(pick, candidates.getLast().fit()))
            .toList();
    return new Answer(candidates, favourites, chances, withheld, Finder.Gap.NONE, List.of());
  }

  /** The best match, if it would have been offered but is withheld and no copy of it is served. */
  private @Nullable Skill withheld(
      ScoredMatches pool,
      List<Ranker.Scored> all,
      Optional<CandidatePicker.Pick> best,
      Ranker judge,
      int size) {
    if (all.isEmpty()
        || !Ranker.isWithheld(all.getFirst().match())
        || !judge.chances(pool, all, size).warrantOffer()) {
      return null;
    }
    Match match = all.getFirst().match();
    return rows(List.of(match.id())).stream()
        .filter(
            skill ->
                best.stream()
                    .noneMatch(
                        pick ->
                            copies.areCopies(pick.matched(), pick.scored().match(), skill, match)))
        .findFirst()
        .orElse(null);
  }

  private List<CandidatePicker.Pick> favourites(
      ScoredMatches pool, List<Ranker.Scored> ordered, List<Candidate> candidates)
      throws IOException {
    Set<Long> wished = new HashSet<>(wishes.favourites());
    candidates.stream().flatMap(Candidate::family).map(SkillDocuments::key).forEach(wished::remove);
    CandidatePicker picker = picker(ordered, pool);
    List<CandidatePicker.Pick> picks = new ArrayList<>();
    for (int place = 0; place < FAVOURITES; place++) {
      picker.next(scored -> wished.contains(scored.match().id())).ifPresent(picks::add);
    }
    return picks;
  }

  private CandidatePicker picker(List<Ranker.Scored> ordered, ScoredMatches pool) {
    return new CandidatePicker(ordered, pool.length(), snapshot, copies, this::offerable);
  }

  private List<Skill> offerable(List<Long> keys) {
    return rows(keys).stream()
        .filter(
            skill ->
                skill.verdict() != Verdict.WITHHELD && !(wishes.forModel() && skill.userOnly()))
        .toList();
  }

  /** The rows of indexed skills, less those that have since gone or changed their verdict. */
  private List<Skill> rows(List<Long> keys) {
    Set<Long> wanted = Set.copyOf(keys);
    return Stream.concat(
            unlisted.entries().stream().map(Unlisted.Entry::skill),
            catalog.byIds(keys.stream().map(SkillDocuments::skillId).toList()).stream())
        .filter(skill -> wanted.contains(SkillDocuments.key(skill)))
        .toList();
  }
}
