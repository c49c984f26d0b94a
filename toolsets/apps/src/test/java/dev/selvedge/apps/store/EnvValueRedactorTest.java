package dev.selvedge.apps.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.net.URLEncoder;
import java.util.List;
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
  void thePasswordOfAnAddressIsHiddenAloneUnlessItIsAWord() {
    assertThat(
            masked(
                "postgres refused Tr0ub4dor",
                "mysql://app:Tr0ub4dor@db/a",
                "postgres://app:postgres@db/a"))
        .isEqualTo("postgres refused <hidden>");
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

  @Test
  void ordinaryValuesAreToldFromThoseThatMayBeSecret() {
    assertThat(
            List.of(
                "production",
                "true",
                "8080",
                "en_US.UTF-8",
                "/var/lib/app/data",
                "db.internal:5432",
                "https://app.example.com/",
                "Europe/Berlin",
                "v1.2.3"))
        .noneMatch(value -> EnvValueRedactor.maybeSecret("SETTING", value));
    assertThat(
            List.of(
                "hunter2",
                "postgres://app:word@db/app",
                "correct-horse-battery-staple",
                "9f86d081884c7d65",
                "https://hooks.example/T0/xK3mPq9ZrT",
                "aGVsbG8gd29ybGQ="))
        .allMatch(value -> EnvValueRedactor.maybeSecret("SETTING", value));
    assertThat(List.of("DB_PASSWORD", "API_TOKEN", "STRIPE_KEY"))
        .allMatch(name -> EnvValueRedactor.maybeSecret(name, "word"));
  }
}
