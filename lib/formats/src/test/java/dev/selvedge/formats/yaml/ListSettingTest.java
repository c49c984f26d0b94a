package dev.selvedge.formats.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListSettingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a, b,             | a b",
        "[a, \"b,c\"]      | a b,c",
        "[::1]             | ::1",
        "[::1], 10.0.0.0/8 | [::1] 10.0.0.0/8",
        "[10.0.0.0/8, ::1] | 10.0.0.0/8 ::1",
        "[fd00::/8, ::1]   | fd00::/8 ::1"
      })
  void aListIsReadAsPeopleTypeIt(String typed, String items) {
    assertThat(new ListSetting("some", "Some").items(Json.tree(typed)))
        .containsExactly(items.split(" ", -1));
  }
}
