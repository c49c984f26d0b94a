package dev.selvedge.gateway.find;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperationTermsTest {
  @Test
  void theTermsOfAnyTextSurviveTheIndex() {
    Property.check(
        300,
        random -> {
          String text =
              Property.awkwardText(random, 30)
                  + Property.oneOf(random, List.of("", "|a b", " delete it"));
          List<String> stems = OperationTerms.stems(text);
          OperationTerms terms =
              new OperationTerms(Intent.parse(text).intent(), stems, List.of(), stems, stems);
          assertThat(OperationTerms.decode(terms.encoded())).isEqualTo(terms);
        });
  }
}
