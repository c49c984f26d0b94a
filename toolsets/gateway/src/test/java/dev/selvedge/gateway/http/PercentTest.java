package dev.selvedge.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import org.junit.jupiter.api.Test;

class PercentTest {
  @Test
  void whatIsEncodedReadsBackAndAnyQueryIsRead() {
    Property.check(
        300,
        random -> {
          String name = Property.awkwardText(random, 10);
          String value = Property.awkwardText(random, 10);
          assertThat(Percent.decodePath(Percent.encode(value))).isEqualTo(value);
          assertThat(Percent.parseQuery(Percent.encode(name) + "=" + Percent.encode(value)))
              .containsExactly(new Request.Pair(name, value));
          String raw = Property.text(random, "%&=+-9aZ", 12);
          assertThat(Percent.parseQuery(raw)).hasSizeLessThanOrEqualTo(raw.length());
        });
  }
}
