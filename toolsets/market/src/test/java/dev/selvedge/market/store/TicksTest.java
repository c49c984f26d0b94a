package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TicksTest {
  @Test
  void anyColumnComesBackBitForBit() {
    Property.check(
        300,
        random -> {
          double scale = Math.pow(10, random.nextInt(9));
          int reach = 1 << random.nextInt(1, 31);
          double[] values = new double[random.nextInt(1, 400)];
          Arrays.setAll(
              values,
              _ ->
                  switch (random.nextInt(12)) {
                    case 0 -> NaN;
                    case 1 -> random.nextGaussian() * Math.pow(10, random.nextInt(-300, 300));
                    case 2 -> random.nextInt(-32_770, -32_760) / scale;
                    case 3 -> 0;
                    default -> random.nextInt(reach) / scale;
                  });
          int skipped = random.nextInt(values.length);
          double[] back = new double[values.length - skipped];
          Ticks.unpack(Ticks.pack(values, 0, values.length), back, -skipped);
          assertThat(back).isEqualTo(Arrays.copyOfRange(values, skipped, values.length));
        });
  }
}
