package dev.selvedge.io.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;

class RetryAfterTest {
  private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");

  @Test
  void secondsAndDatesAgreeAndNoTextGivesANegativeWait() {
    assertThat(RetryAfter.read(" 0.25 ", NOW)).contains(Duration.ofMillis(250));
    Property.check(
        200,
        random -> {
          long seconds = random.nextInt(200_000) - 50_000L;
          String date =
              DateTimeFormatter.RFC_1123_DATE_TIME.format(
                  NOW.plusSeconds(seconds).atOffset(ZoneOffset.UTC));
          assertThat(RetryAfter.read(date, NOW))
              .isEqualTo(RetryAfter.read(String.valueOf(Math.max(0, seconds)), NOW))
              .contains(Duration.ofSeconds(Math.max(0, seconds)));
          assertThat(
                  RetryAfter.read(Property.text(random, "-0123.e ,:GMT", 12), NOW)
                      .filter(Duration::isNegative))
              .isEmpty();
        });
  }
}
