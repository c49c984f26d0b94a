package dev.selvedge.market.feature;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReturnsTest {
  @Test
  void comparingWithoutStoringFindsTheSameMinutes() {
    Property.check(
        300,
        random -> {
          // Few prices, so that many returns lie exactly on a threshold.
          double[] closes =
              random
                  .ints(1_300, 0, 9)
                  .mapToDouble(it -> it == 0 ? Double.NaN : (95 + it) / 10.0)
                  .toArray();
          Series close = new Series(new MinuteGrid(0, closes.length, new ArrayDeque<>()), closes);
          int span = random.nextInt(1, 70);
          Series whole = close.change(span);
          List<Double> ends =
              List.of(
                  -Double.MAX_VALUE,
                  -2.0,
                  -0.02,
                  9.8 / 10 - 1,
                  0.0,
                  10.1 / 10 - 1,
                  0.01,
                  Double.MAX_VALUE);
          double low = Property.oneOf(random, ends);
          double high = Property.oneOf(random, ends);
          BitSet wanted = new BitSet();
          random.ints(random.nextBoolean() ? 30 : 900, 0, closes.length).forEach(wanted::set);
          BitSet found = close.returns(span).between(low, high, wanted);
          BitSet expected = whole.between(low, high, wanted);
          found.and(wanted);
          expected.and(wanted);
          assertThat(found).isEqualTo(expected);
          assertThat(close.returns(span).present()).isEqualTo(whole.present());
        });
  }
}
