package dev.selvedge.bench.skills;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.bench.skills.InProcessHome.Indexed;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.rank.LabelledQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the patterns that label our own tasks into the skills that they stand for. */
final class Labels {
  private final List<Indexed> skills;
  private final List<String> names;
  private final List<String> descriptions;
  private final Map<String, Indexed> byName = new HashMap<>();
  private final Map<String, List<Indexed>> named = new HashMap<>();
  private final Set<String> vendors =
      QuerySets.lines("vendors.txt").stream()
          .flatMap(line -> Stream.of(line.split(" ")))
          .collect(toSet());

  Labels(List<Indexed> skills) {
    this.skills = skills;
    names = skills.stream().map(it -> hyphenated(it.skill().name())).toList();
    descriptions = skills.stream().map(it -> hyphenated(it.skill().description())).toList();
    skills.forEach(
        skill -> LabelledQuery.namesOf(skill.skill()).forEach(name -> byName.put(name, skill)));
  }

  List<Indexed> of(List<String> relevant) {
    return relevant.stream().flatMap(name -> Stream.ofNullable(byName.get(name))).toList();
  }

  /** Those whose name matches from the start of one of its words. */
  List<Indexed> named(String pattern) {
    return named.computeIfAbsent(pattern, _ -> matching(pattern, names));
  }

  /** Those, and the ones whose description does. */
  List<Indexed> mentioning(String pattern) {
    return Stream.concat(named(pattern).stream(), matching(pattern, descriptions).stream())
        .toList();
  }

  /** Whether a skill is for one maker's product, which the task does not name. */
  boolean isTied(Skill skill, String task) {
    List<String> asked = TermTokenizer.of(task);
    return asked.stream().noneMatch(vendors::contains)
        && (vendors.contains(skill.source())
            || TermTokenizer.of(skill.name()).stream().anyMatch(vendors::contains));
  }

  private List<Indexed> matching(String pattern, List<String> texts) {
    // Finding the pattern's plain starts first spares most texts the slow search.
    List<String> starts =
        Stream.of(pattern.replaceAll("\\([^)]*\\)", "#").split("\\|"))
            .map(choice -> choice.replaceFirst("^\\^", "").replaceFirst("(.\\?|[^a-z0-9-]).*", ""))
            .toList();
    Predicate<String> matches = Pattern.compile("(?<![^-])(" + pattern + ")").asPredicate();
    return IntStream.range(0, texts.size())
        .filter(i -> starts.stream().anyMatch(texts.get(i)::contains) && matches.test(texts.get(i)))
        .mapToObj(skills::get)
        .toList();
  }

  private static String hyphenated(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
  }
}
