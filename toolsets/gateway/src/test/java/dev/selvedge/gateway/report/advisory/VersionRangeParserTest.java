package dev.selvedge.gateway.report.advisory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionRangeParserTest {
  @ParameterizedTest
  @CsvSource({
    "9.5.0.0,                         '',    9.5.3.6,   9.5.3.6_101,  9.5.3.7",
    "9.4.0,                           '',    9.4.4,     9.4.4.40012,  9.4.10",
    "9.0.0,                           9.1.0, '',        9.0.12,       9.1.0.0",
    "Orchestrator 9.2.x,              '',    <=9.2.5,   9.2.0.1,      9.1.9",
    "'ECOS 9.3.x.x: 9.3.3.0 or less', '',    <=9.3.3.0, 9.3.1.0,      9.3.3.1",
    "ECOS 9.0.x.x: all builds,        '',    <=9.0.x.x, 9.0.11.2,     9.1.0.0",
    "ECOS 8.x.x.x,                    '',    all,       8.3.7.1,      9.0.0.0",
    "9.6.0,                           '',    *,         10.0,         9.5.9",
    "9.6.1,                           '',    '',        9.6.1.3,      9.6.2"
  })
  void aRecordsRangeIsReadAsTheVendorWritesIt(
      String start, String lessThan, String through, String inside, String outside) {
    VersionRange range = VersionRangeParser.ofCveRecord(start, lessThan, through);
    assertThat(range.include(inside)).isTrue();
    assertThat(range.include(outside)).isFalse();
  }

  @Test
  void proseIsRefusedRatherThanGuessedAt() {
    for (String start : List.of("9.1.2 and below", "9.1.2, 9.0.7", "n/a")) {
      assertThatThrownBy(() -> VersionRangeParser.ofCveRecord(start, "", ""))
          .isInstanceOf(ToolError.class);
    }
    assertThatThrownBy(() -> VersionRangeParser.ofCsaf("9.4 and below"))
        .isInstanceOf(ToolError.class);
  }

  @Test
  void constraintsIncludeExactlyTheReleasesBetweenThem() {
    Property.check(
        300,
        random -> {
          int low = random.nextInt(8);
          int high = low + 1 + random.nextInt(8);
          boolean closed = random.nextBoolean();
          String text = "vers:generic/>=9." + low + (closed ? "|<=9." : "|<9.") + high + "|>=9.20";
          int minor = random.nextInt(24);
          String release = "9." + minor + "." + random.nextInt(12) + "_7";
          assertThat(
                  VersionRangeParser.ofCsaf(text).stream()
                      .anyMatch(range -> range.include(release)))
              .as("%s in %s", release, text)
              .isEqualTo(minor >= 20 || (minor >= low && (closed ? minor <= high : minor < high)));
        });
  }

  @Test
  void anyTextIsReadOrClearlyRefused() {
    Property.check(
        1_000,
        random -> {
          String text = Property.text(random, "09.x*|<>= _v", 12);
          try {
            assertThat(VersionRangeParser.ofCveRecord(text, "", text).label()).isNotBlank();
            assertThat(VersionRangeParser.ofCsaf(text)).isNotEmpty();
          } catch (ToolError e) {
            assertThat(e).hasMessageContaining("no certain range");
          }
        });
  }
}
