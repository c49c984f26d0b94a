package dev.selvedge.market.store;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TickEncodingTest {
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
          byte[] packed = TickEncoding.pack(values, 0, values.length);
          TickEncoding.unpack(packed, packed.length, back, -skipped);
          assertThat(back).isEqualTo(Arrays.copyOfRange(values, skipped, values.length));
        });
  }

  @Test
  void anyPartOfAWalkWithRareBreaksComesBackAndNothingBeyondItIsWritten() {
    Property.check(
        100,
        random -> {
          double scale = Math.pow(10, random.nextInt(9));
          int rarity = 1 << random.nextInt(3, 13);
          double[] values = new double[random.nextInt(1, 6_000)];
          long ticks = 0;
          for (int i = 0; i < values.length; i++) {
            ticks += random.nextInt(rarity) == 0 ? 100_000 : random.nextInt(-99, 99);
            values[i] =
                random.nextInt(rarity) > 0 ? ticks / scale : random.nextBoolean() ? NaN : Math.PI;
          }
          int start = random.nextInt(-values.length, 50);
          double[] expected = new double[random.nextInt(6_000)];
          Arrays.setAll(
              expected, i -> i >= start && i - start < values.length ? values[i - start] : 0);
          byte[] packed = TickEncoding.pack(values, 0, values.length);
          double[] back = new double[expected.length];
          TickEncoding.unpack(
              Arrays.copyOf(packed, packed.length + 64), packed.length, back, start);
          assertThat(back).isEqualTo(expected);
        });
  }

  @Test
  void packedExtremesAreThoseOfThePrices() {
    Property.check(
        200,
        random -> {
          int rarity = 1 << random.nextInt(1, 9);
          double[] prices = new double[640];
          Arrays.setAll(
              prices,
              _ ->
                  random.nextInt(rarity) > 0
                      ? random.nextInt(900, 1_000) / 10.0
                      : Property.oneOf(random, List.of(NaN, Math.PI, 1e6)));
          boolean highest = random.nextBoolean();
          PackedExtremes packed = new PackedExtremes(highest, random.nextInt(200), 600);
          double[] kept = new double[prices.length];
          Arrays.fill(kept, NaN);
          for (int month : List.of(0, 320)) {
            int first = month + random.nextInt(100);
            int last = random.nextInt(first, month + 320);
            System.arraycopy(prices, first, kept, first, last - first + 1);
            Partition part = new Partition(DataKind.KLINES, "a", "", "", 0, first, last, 1, null);
            packed.add(
                part,
                PackedExtremes.withIndex(
                    part, TickEncoding.pack(prices, first, last + 1), highest));
          }
          for (int block = 0; block < packed.blocks(); block++) {
            int from = 16 * block + random.nextInt(16);
            int to = random.nextInt(from, 16 * block + 16);
            int origin = packed.origin();
            assertThat(List.of(packed.ofBlock(block), packed.within(from, to)))
                .containsExactly(
                    extreme(kept, origin + 16 * block, origin + 16 * block + 15, highest),
                    extreme(kept, origin + from, origin + to, highest));
          }
        });
  }

  private static double extreme(double[] prices, int from, int to, boolean highest) {
    return Arrays.stream(prices, from, to + 1)
        .filter(it -> !Double.isNaN(it))
        .reduce(highest ? Math::max : Math::min)
        .orElse(NaN);
  }
}
