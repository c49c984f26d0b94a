package dev.selvedge.market.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class EpochMinutesTest {
  @Test
  void aTimeReadsBackInAnyZoneAndADamagedOneIsInRangeOrRefused() {
    Property.check(
        500,
        random -> {
          Instant time = EpochMinutes.instant(random.nextInt(40_000_000));
          String text = time.atOffset(ZoneOffset.ofHours(random.nextInt(-12, 13))).toString();
          assertThat(EpochMinutes.parse(text)).contains(time);
          assertThat(EpochMinutes.parse(text.replace('T', ' '))).contains(time);
          int at = random.nextInt(text.length());
          EpochMinutes.parse(
                  text.substring(0, at)
                      + Property.text(random, "09+-:/ é", 3)
                      + text.substring(at + 1))
              .ifPresent(read -> assertThat(EpochMinutes.floor(read)).isNotNegative());
        });
  }
}
