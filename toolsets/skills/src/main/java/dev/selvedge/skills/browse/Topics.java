package dev.selvedge.skills.browse;

import dev.selvedge.audit.Verdict;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the subjects that many skills, from many sources, are named after. */
final class Topics {
  private static final int COUNT = 24;

  /** A word that weighs less is a common one, such as "create" or "patterns". */
  private static final double MIN_WEIGHT = 0.085;

  /** Above this, a rarer word is no better a topic. */
  private static final double FULL_WEIGHT = 0.5;

  /** Words that say what sort of thing a skill is, and not what it is about. */
  private static final Set<String> ROLES =
      Set.copyOf(
          TermTokenizer.terms(
              TermTokenizer.of(
                  """
                  advisor analyzer architect assistant basics builder checker core creator developer engineer expert
                  generator guide helper integration management master optimizer planner practices pro setup specialist
                  system toolkit tools workflow writer
                  """)));

  private static final class Tally {
    final Map<String, Integer> spellings = new TreeMap<>();
    final Set<String> sources = new HashSet<>();
    int skills;

    String label() {
      return Collections.max(spellings.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
  }

  private record Topic(String label, double score) {}

  private Topics() {}

  /** In alphabetical order. */
  static List<String> of(List<CatalogOutline.Entry> skills) {
    Map<String, Tally> tallies = new HashMap<>();
    for (CatalogOutline.Entry skill : skills) {
      if (skill.verdict() == Verdict.WITHHELD) {
        continue;
      }
      for (String word : new HashSet<>(TermTokenizer.of(skill.name()))) {
        if (word.length() > 1
            && Character.isLetter(word.charAt(0))
            && !TermTokenizer.isFiller(word)) {
          Tally tally = tallies.computeIfAbsent(TermTokenizer.stem(word), _ -> new Tally());
          tally.skills++;
          tally.spellings.merge(word, 1, Integer::sum);
          tally.sources.add(skill.ref().source());
        }
      }
    }
    List<Topic> topics = new ArrayList<>();
    tallies.forEach(
        (term, tally) -> {
          // A team's own product is in no public table, and is a subject all the same.
          double weight =
              TermTable.shipped().knows(term)
                  ? Math.min(FULL_WEIGHT, TermTable.shipped().usage(term).subjectWeight())
                  : FULL_WEIGHT;
          if (tally.skills > 1 && weight >= MIN_WEIGHT && !ROLES.contains(term)) {
            topics.add(
                new Topic(
                    tally.label(),
                    weight * Math.sqrt((double) tally.skills * tally.sources.size())));
          }
        });
    return topics.stream()
        .sorted(Comparator.comparingDouble(Topic::score).reversed().thenComparing(Topic::label))
        .limit(COUNT)
        .map(Topic::label)
        .sorted()
        .toList();
  }
}
