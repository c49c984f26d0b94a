package dev.selvedge.formats.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvFileTest {
  @Test
  void aValueReadsTheSameHoweverItIsWritten() {
    Property.check(
        200,
        random -> {
          String value =
              "a"
                  + random
                      .ints(random.nextInt(12), 0, 8)
                      .mapToObj(i -> "b9=#$/é-".substring(i, i + 1))
                      .collect(joining());
          String quote = List.of("", "'", "\"").get(random.nextInt(3));
          String line =
              (random.nextBoolean() ? "export " : "")
                  + "My_KEY"
                  + (random.nextBoolean() ? " = " : "=")
                  + quote
                  + value
                  + quote
                  + (random.nextBoolean() ? "  # note" : "");
          assertThat(
                  EnvFile.parse(
                      "# OLD=1\r\nMy_KEY=earlier\r\n\r\n"
                          + line
                          + "\r\nEMPTY= # unset\nno assignment"))
              .isEqualTo(Map.of("My_KEY", value, "EMPTY", ""));
        });
  }
}
