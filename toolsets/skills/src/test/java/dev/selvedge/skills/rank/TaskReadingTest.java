package dev.selvedge.skills.rank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskReadingTest {
  @Test
  void ordersAreSplitButNotTheirObjects() {
    assertThat(TaskSplitter.of("fix the login bug, add tests for it, and then write the changelog"))
        .containsExactly("fix the login bug", "add tests for it", "write the changelog");
    assertThat(TaskSplitter.of("Two things:\n1. review the contract\n2. draft a reply")).hasSize(3);
    assertThat(TaskSplitter.of("design and build an API for users, orders and invoices")).isEmpty();
  }

  @Test
  void englishIsToldFromOtherLanguagesWhateverItsJargon() {
    assertThat(
            List.of(
                "kubectl OOMKilled nginx",
                "translate 你好世界 into French for the menu",
                "book a hotel in Los Angeles",
                "de novo assembly",
                "fix it",
                ""))
        .allMatch(LanguageDetector::isEnglish);
    assertThat(
            List.of(
                "optimiza esta consulta SQL lenta",
                "écrire des tests unitaires pour mon API",
                "erstelle ein Dockerfile für meine Anwendung",
                "настроить Kubernetes",
                "代码审查"))
        .noneMatch(LanguageDetector::isEnglish);
  }

  @Test
  void anyTextIsSplitAndShortenedWithinItsBounds() {
    Property.check(
        300,
        random -> {
          String text =
              Property.awkwardText(random, 120)
                  + ", then write a "
                  + Property.awkwardText(random, 120);
          int tokens = random.nextInt(60);

          assertThat(TaskSplitter.of(text).size()).isIn(0, 2, 3, 4, 5);
          assertThat(LanguageDetector.namesIn(text)).isSubsetOf(TermTokenizer.of(text));
          assertThat(TokenEstimate.in(TokenEstimate.shorten(text, tokens)))
              .isLessThanOrEqualTo(tokens);
          assertThat(text).startsWith(TokenEstimate.shorten(text, tokens).replaceFirst("…$", ""));
        });
  }
}
