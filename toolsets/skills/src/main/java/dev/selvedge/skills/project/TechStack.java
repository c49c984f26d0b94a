package dev.selvedge.skills.project;

import static java.util.stream.Collectors.joining;

import dev.selvedge.search.text.TermTokenizer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a project is made of.
 *
 * @param names its languages and well-known libraries: all that may leave this machine
 * @param project what the project itself is called, or empty
 */
public record TechStack(List<String> names, String project) {
  public static final TechStack NONE = new TechStack(List.of(), "");

  /** The most names that go with one search. */
  public static final int MAX_NAMES = 40;

  /** The other words that skills use for a name. */
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "go", "golang",
          "javascript", "js node nodejs",
          "typescript", "ts",
          "csharp", "dotnet",
          "nextjs", "next",
          "spring", "springboot boot",
          "postgres", "postgresql",
          "tailwind", "tailwindcss");

  /** Takes the names that a caller sent, less those that mean nothing to a search. */
  public static TechStack named(List<String> names) {
    return new TechStack(
        names.stream()
            .flatMap(name -> TermTokenizer.of(name).stream())
            .filter(Technologies.shipped()::knows)
            .distinct()
            .toList(),
        "");
  }

  public static TechStack ofLanguages(int languages) {
    return new TechStack(Technologies.shipped().namesOf(languages), "");
  }

  /** What a task names outranks the project, also for each part of the task. */
  public TechStack orLanguages(int named) {
    return named == 0 ? this : ofLanguages(named);
  }

  public int languages() {
    return Technologies.shipped().languagesOf(names);
  }

  /** The terms by which a skill's name may refer to this stack, or to the project. */
  public Set<String> terms() {
    String spelled =
        names.stream()
            .map(name -> name + " " + SPELLINGS.getOrDefault(name, ""))
            .collect(joining(" "));
    return new HashSet<>(TermTokenizer.terms(TermTokenizer.of(spelled + " " + project)));
  }
}
