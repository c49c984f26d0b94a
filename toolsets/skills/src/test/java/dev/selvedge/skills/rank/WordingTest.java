package dev.selvedge.skills.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.testkit.Property;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WordingTest {
  @Test
  void anOrderOrARequestAsksAndNewsDoesNot() {
    assertThat(RequestDetector.asks("Lovely weekend. Now please write the release notes."))
        .isTrue();
    assertThat(RequestDetector.asks("The page is slow and I'd like to know why")).isTrue();
    assertThat(RequestDetector.asks("The review went well, and the plan was approved.")).isFalse();
  }

  @Test
  void weightsOfAnyWordingSurviveTheirFile() {
    Property.check(
        200,
        random -> {
          Map<String, Double> features = Features.wording(Property.awkwardText(random, 600));
          Weights weights = new Weights();
          weights.put("model", features);

          Weights read = Weights.parse(weights.format());

          features.forEach(
              (name, weight) ->
                  assertThat(read.weight("model", name)).isCloseTo(weight, within(0.001)));
        });
  }
}
