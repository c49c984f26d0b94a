package dev.selvedge.search.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.api.Resources;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.testkit.Property;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class TermTableTest {
  private final TermTable table = TermTable.shipped();

  @Test
  void textsOfLikeMeaningAreCloseWithoutASharedWord() {
    Vector query = table.encode("fix my broken car");

    assertThat(query.cosine(table.encode("automobile engine repair")))
        .isGreaterThan(query.cosine(table.encode("chocolate cake recipe")) + 0.2f);
  }

  @Test
  void anUnknownWordIsNearItselfAlone() {
    assertThat(table.knows("zorblax")).isFalse();
    assertThat(table.encode("zorblax").cosine(table.encode("Zorblax"))).isCloseTo(1, within(1e-4f));
    assertThat(table.encode("zorblax").cosine(table.encode("quuxify"))).isBetween(-0.25f, 0.25f);
  }

  @Test
  void aVectorIsOfLengthOneOrZeroWhateverTheOrderOfTerms() {
    Property.check(
        200,
        random -> {
          List<String> terms =
              TermTokenizer.terms(TermTokenizer.of(Property.awkwardText(random, 200) + " deploy"));
          Vector vector = table.encode(terms);
          Collections.shuffle(terms, random);
          assertThat(vector.cosine(table.encode(terms))).isCloseTo(1, within(1e-3f));
        });
    assertThat(table.encode("the").cosine(table.encode("the"))).isZero();
  }

  /** Fails if the stemmer that trained the table and the one that reads it come apart. */
  @Test
  void theTableHasTheStemsThatWordsGives() {
    assertThat(
            TermTokenizer.terms(
                TermTokenizer.of(
                    "added generously universities organization pasted emerging dying skies C++ C#"
                        + " .NET Kubernetes")))
        .allMatch(table::knows);
  }

  @Test
  void usageTellsSubjectsAndNamesFromOtherWords() {
    assertThat(table.usage("terraform").productWeight()).isGreaterThan(0.5);
    assertThat(table.usage("wed").subjectWeight()).isGreaterThan(0.5);
    assertThat(table.usage("wed").proper()).isLessThan(0.5);
    assertThat(table.usage("write").subjectWeight()).isLessThan(0.15);
  }

  @Test
  void theTableIsUnderTenMegabytes() {
    assertThat(Resources.bytes(TermTable.class, "terms.bin").length).isLessThan(10_000_000);
  }
}
