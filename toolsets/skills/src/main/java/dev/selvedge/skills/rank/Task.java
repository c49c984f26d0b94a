package dev.selvedge.skills.rank;

import dev.selvedge.search.index.Query;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.project.TechStack;
import dev.selvedge.skills.project.Technologies;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a search is asked, and where.
 *
 * @param stack that of the project in which it is asked
 */
public record Task(String query, List<String> keywords, TechStack stack) {
  public static Task of(String query) {
    return new Task(query, List.of(), TechStack.NONE);
  }

  List<String> texts() {
    return Stream.concat(Stream.of(query), keywords.stream()).toList();
  }

  String text() {
    return String.join("\n", texts());
  }

  /** The programming languages that it names. */
  int languages() {
    return Technologies.shipped().languagesIn(text());
  }

  /** The search for it, in which skills with any of the {@code hidden} marks are not found. */
  public Query toQuery(Set<Long> favourites, int hidden) {
    int preferred = languages() == 0 ? SkillDocuments.marksOf(stack.languages()) : 0;
    return Query.of(texts(), Finder.POOL)
        .with(favourites, new Query.Marks(hidden, SkillDocuments.WITHHELD, preferred));
  }
}
