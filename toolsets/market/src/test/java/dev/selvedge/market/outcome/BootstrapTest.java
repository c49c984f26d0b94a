package dev.selvedge.market.outcome;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BootstrapTest {
  private static final int MINUTES = 20 * 1_440;

  /** The lift's interval for random anchors of a random walk, which drifts after each. */
  private static List<Double> lift(Random random, double drift) {
    int[] anchors = IntStream.range(0, MINUTES).filter(_ -> random.nextInt(150) == 0).toArray();
    double[] close = new double[MINUTES];
    close[0] = 100;
    for (int t = 1; t < MINUTES; t++) {
      close[t] =
          close[t - 1]
              * (1
                  + (random.nextDouble() - 0.5) / 250
                  + (Arrays.binarySearch(anchors, t - 1) >= 0 ? drift : 0));
    }
    Outcomes outcomes = new Outcomes(0, close, close, close);
    DailyCounts reference =
        DailyCounts.of(outcomes, IntStream.range(0, MINUTES / 10).map(t -> t * 10).toArray());
    return Bootstrap.of(
            DailyCounts.of(outcomes, anchors),
            reference,
            0,
            60,
            0.002,
            "%016x".formatted(random.nextLong()))
        .lift();
  }

  @Test
  void noEffectIsRarelyFoundAndAPlantedOneIs() {
    List<List<Double>> intervals = new ArrayList<>();
    Property.check(60, random -> intervals.add(lift(random, 0)));
    assertThat(intervals)
        .filteredOn(it -> it.getFirst() <= 1 && it.getLast() >= 1)
        .hasSizeGreaterThan(50);
    Property.check(5, random -> assertThat(lift(random, 0.005).getFirst()).isGreaterThan(1));
  }
}
