package dev.selvedge.skills.learning;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.db.Sql;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.QueryScrubber;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One caller's stars, and their ratings from searches like the present one. */
public final class Preferences {
  /** The farthest that ratings move a skill, up or down. */
  public static final int MAX_PLACES = 2;

  private static final int RATINGS_READ = 500;
  private static final double SIMILAR = 0.5;

  private final Set<SkillRef> starred;
  private final Map<SkillRef, Integer> nudges;

  Preferences(Set<SkillRef> starred, Map<SkillRef, Integer> nudges) {
    this.starred = starred;
    this.nudges = nudges;
  }

  public static Preferences of(Sql sql, Caller caller, String query) {
    Map<SkillRef, Integer> nudges = new HashMap<>();
    Lazy<Set<String>> words = new Lazy<>(() -> words(QueryScrubber.scrub(query)));
    sql.forEach(
        "SELECT source, skill, query, outcome FROM skill_rating WHERE caller = ? AND caller NOT IN"
            + " (SELECT caller FROM skill_rating_opt_out) ORDER BY id DESC LIMIT ?",
        row -> {
          if (areSimilar(words.get(), words(row.text("query")))) {
            nudges.merge(
                LoadLog.skillOf(row), row.choice("outcome", Outcome.class).places, Integer::sum);
          }
        },
        caller.id(),
        RATINGS_READ);
    return new Preferences(new LinkedHashSet<>(StarTools.of(sql, caller)), nudges);
  }

  public Set<SkillRef> starred() {
    return starred;
  }

  public boolean isEmpty() {
    return starred.isEmpty() && nudges.isEmpty();
  }

  /** Reorders candidates so that none, rated or not, moves by more than {@link #MAX_PLACES}. */
  public <T> List<T> nudge(List<T> fitting, Function<T, SkillRef> skillOf) {
    double[] wanted = new double[fitting.size()];
    List<Integer> waiting = new ArrayList<>();
    for (int i = 0; i < wanted.length; i++) {
      int nudge =
          Math.clamp(
              nudges.getOrDefault(skillOf.apply(fitting.get(i)), 0), -MAX_PLACES, MAX_PLACES);
      wanted[i] = i - nudge - Math.signum(nudge) / 2;
      waiting.add(i);
    }
    List<T> arranged = new ArrayList<>();
    while (!waiting.isEmpty()) {
      int place = arranged.size();
      Integer next =
          waiting.getFirst() + MAX_PLACES == place
              ? waiting.getFirst()
              : waiting.stream()
                  .takeWhile(i -> i <= place + MAX_PLACES)
                  .min(Comparator.comparingDouble(i -> wanted[i]))
                  .orElseThrow();
      waiting.remove(/* element */ next);
      arranged.add(fitting.get(next));
    }
    return arranged;
  }

  /** Dice's coefficient of the two queries' words. */
  private static boolean areSimilar(Set<String> one, Set<String> other) {
    long shared = one.stream().filter(other::contains).count();
    return shared > 0 && 2.0 * shared / (one.size() + other.size()) >= SIMILAR;
  }

  private static Set<String> words(String query) {
    return new HashSet<>(TermTokenizer.terms(TermTokenizer.of(query)));
  }
}
