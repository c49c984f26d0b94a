package dev.selvedge.formats.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Property;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpiryParserTest {
  private static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "30min,2026-03-02T10:30:00Z",
    "' 12 Hours',2026-03-02T22:00:00Z",
    "2w,2026-03-16T10:00:00Z",
    "1mo,2026-04-01T10:00:00Z",
    "2027-01-31,2027-01-31T00:00:00Z",
    "2027-01-31T09:00:00+02:00,2027-01-31T07:00:00Z"
  })
  void readsLengthsAndDates(String typed, Instant end) {
    assertThat(ExpiryParser.parse(typed, NOW)).isEqualTo(end);
  }

  @Test
  void anyTextIsAFutureTimeOrAClearRefusal() {
    Property.check(
        2_000,
        random -> {
          try {
            assertThat(ExpiryParser.parse(Property.text(random, "0199-dhmoys :+", 10), NOW))
                .isAfter(NOW);
          } catch (ToolError e) {
            assertThat(e.getMessage()).contains("expiry");
          }
        });
  }
}
