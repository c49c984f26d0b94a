package dev.selvedge.apps.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EnvValueRedactorTest {
  private static String masked(String output, String... values) {
    return new EnvValueRedactor(Stream.of(values).map(value -> Map.entry("KEY", value)).toList())
        .apply(output);
  }

  @Test
  void aValueIsHiddenAsPrintedQuotedAndInAnAddress() {
    Property.check(
        300,
        random -> {
          String value = "ZZ" + Property.text(random, "ab &/\"\\é", 12) + "ZZ";
          String output =
              value + " " + Json.compact(value) + " ?k=" + URLEncoder.encode(value, UTF_8);
          assertThat(masked(output, value)).isEqualTo("<hidden> \"<hidden>\" ?k=<hidden>");
        });
  }

  @Test
  void aShortValueIsHiddenOnlyAfterItsName() {
    assertThat(masked("1 worker, KEY=1", "1")).isEqualTo("1 worker, KEY=<hidden>");
    assertThat(masked("KEY= is empty", "")).isEqualTo("KEY= is empty");
  }

  @Test
  void aValueInsideAnotherLeavesNoneOfTheLongerOne() {
    assertThat(masked("pass-word-2", "pass", "pass-word-2")).isEqualTo("<hidden>");
  }

  @Test
  void neitherColourCodesNorLinePrefixesLetAValueThrough() {
    assertThat(masked("pass\033[1mword", "password")).isEqualTo("<hidden>");
    assertThat(masked("log: first\nlog: second", "first\r\n  second"))
        .isEqualTo("log: <hidden>\nlog: <hidden>");
  }
}
