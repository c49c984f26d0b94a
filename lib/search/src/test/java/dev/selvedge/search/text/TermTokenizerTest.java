package dev.selvedge.search.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.testkit.Property;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TermTokenizerTest {
  @Test
  void punctuationCaseAndAccentsDoNotMatter() {
    assertThat(TermTokenizer.of("title:\"Café\" AND (ＰＤＦ~2) cafe\u0301"))
        .containsExactly("title", "cafe", "and", "pdf", "2", "cafe");
  }

  @Test
  void languagesNamedWithSymbolsStayApart() {
    assertThat(TermTokenizer.of("C, C++ or C#")).containsExactly("c", "cpp", "or", "csharp");
  }

  @Test
  void unspacedScriptsGivePairs() {
    assertThat(TermTokenizer.of("用Python写数据库")).containsExactly("用", "python", "写数", "数据", "据库");
  }

  @Test
  void termsAreStemsWithoutFiller() {
    assertThat(TermTokenizer.terms(TermTokenizer.of("Please help me with migrating the databases")))
        .isEqualTo(TermTokenizer.terms(TermTokenizer.of("migrate database")))
        .hasSize(2);
  }

  @Test
  void joiningTextsJoinsTheirWords() {
    Property.check(
        500,
        random -> {
          String first = Property.awkwardText(random, 40);
          String second = Property.awkwardText(random, 40);
          assertThat(TermTokenizer.of(first + "\n" + second))
              .isEqualTo(
                  Stream.concat(TermTokenizer.of(first).stream(), TermTokenizer.of(second).stream())
                      .toList())
              .doesNotContain("");
        });
  }

  @Test
  void jaccardIsExactAndMinHashEstimatesIt() {
    Property.check(
        100,
        random -> {
          List<String> text = random.ints(600, 0, 5000).mapToObj(n -> "w" + n).toList();
          List<String> edited = new ArrayList<>(text);
          random.ints(random.nextInt(60), 0, 600).forEach(at -> edited.set(at, "other"));
          Set<List<String>> both = runs(text);
          both.retainAll(runs(edited));
          double expected =
              both.size() / (double) (runs(text).size() + runs(edited).size() - both.size());

          assertThat(Shingles.of(text).jaccard(Shingles.of(edited))).isEqualTo(expected);
          assertThat(MinHash.of(text).similarity(MinHash.of(edited)))
              .isCloseTo(expected, within(0.25));
        });
  }

  private static Set<List<String>> runs(List<String> words) {
    return new HashSet<>(words.stream().gather(Gatherers.windowSliding(5)).toList());
  }
}
