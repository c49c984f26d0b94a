package dev.selvedge.bench.skills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.skills.rank.Weights;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RegressionTest {
  @Test
  void aQuestionsWeightsAreItsLogOdds() {
    Regression regression = new Regression();
    for (int i = 0; i < 10; i++) {
      regression.addQuestion(Map.of("sign", 0.0), i < 2, 1);
      regression.addQuestion(Map.of("sign", 1.0), i < 9, 1);
    }

    Map<String, Double> weights = regression.fit(0, Regression.Form.SCALED);

    assertThat(weights.get(Weights.BIAS)).isCloseTo(Math.log(2 / 8.0), within(0.02));
    assertThat(weights.get("sign")).isCloseTo(Math.log(9 / 1.0) - Math.log(2 / 8.0), within(0.02));
  }

  @Test
  void aMisleadingFeatureGetsNoWeightWhereWeightsArePositive() {
    Regression regression = new Regression();
    regression.addChoice(
        List.of(
            new Regression.Option(Map.of("good", 1.0), true),
            new Regression.Option(Map.of("bad", 1.0), false)),
        1);

    Map<String, Double> weights = regression.fit(0.01, Regression.Form.SCALED_AND_POSITIVE);

    assertThat(weights.get("good")).isGreaterThan(1);
    assertThat(weights.get("bad")).isZero();
  }
}
