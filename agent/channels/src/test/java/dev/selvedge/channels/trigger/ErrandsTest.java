package dev.selvedge.channels.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrandsTest {
  private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");
  private static final Instant FRIDAY = Instant.parse("2027-03-26T12:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "every 30m, 2027-03-26T12:30:00Z",
    "Every  Hour, 2027-03-26T13:00:00Z",
    "in 2 days, 2027-03-28T12:00:00Z",
    "2027-04-01 09:00, 2027-04-01T07:00:00Z",
    "at 2027-04-01T09:00:00Z, 2027-04-01T09:00:00Z",
    "0 9 * * mon-fri, 2027-03-29T07:00:00Z",
    "@daily, 2027-03-26T23:00:00Z"
  })
  void timesAreReadInTheirZoneAcrossAChangeOfClocks(String written, Instant next) {
    assertThat(ScheduleTimes.parse(written, OSLO, FRIDAY).next(FRIDAY, FRIDAY)).contains(next);
  }

  @Test
  void anyTextIsALaterTimeOrIsExplained() {
    Property.check(
        200,
        random -> {
          String written =
              Stream.generate(
                      () ->
                          Property.oneOf(
                              random,
                              List.of(
                                  "*",
                                  "*",
                                  "*",
                                  "0",
                                  "5",
                                  "*/7",
                                  "1-3",
                                  "99",
                                  "every",
                                  "in",
                                  "h",
                                  "2027-02-30",
                                  "25:00",
                                  "")))
                  .limit(Property.oneOf(random, List.of(2, 3, 5, 5)))
                  .collect(Collectors.joining(" "));
          try {
            ScheduleTimes.parse(written, OSLO, FRIDAY)
                .next(FRIDAY, FRIDAY)
                .ifPresent(next -> assertThat(next).isAfter(FRIDAY));
          } catch (ToolError e) {
            assertThat(e).hasMessageContaining("is not a time");
          }
        });
  }

  @Test
  void aPayloadsTextStaysText() {
    Property.check(
        200,
        random -> {
          String title = Property.text(random, "{}$\\1ab.", 20);
          String body = Json.compact(Map.of("a", List.of(Map.of("b", title)), "b", "never"));
          assertThat(WebhookReceiver.fill("<{a.0.b}> {gone} {event}", "push", body))
              .isEqualTo("<" + title + "> {gone} push");
        });
  }
}
