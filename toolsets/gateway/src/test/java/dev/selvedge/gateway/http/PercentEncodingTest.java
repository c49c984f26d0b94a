package dev.selvedge.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import org.junit.jupiter.api.Test;

class PercentEncodingTest {
  @Test
  void whatIsEncodedReadsBackAndAnyQueryIsRead() {
    Property.check(
        300,
        random -> {
          String name = Property.awkwardText(random, 10);
          String value = Property.awkwardText(random, 10);
          assertThat(PercentEncoding.decodePath(PercentEncoding.encode(value))).isEqualTo(value);
          assertThat(
                  PercentEncoding.parseQuery(
                      PercentEncoding.encode(name) + "=" + PercentEncoding.encode(value)))
              .containsExactly(new ValidatedRequest.Pair(name, value));
          String raw = Property.text(random, "%&=+-9aZ", 12);
          assertThat(PercentEncoding.parseQuery(raw)).hasSizeLessThanOrEqualTo(raw.length());
        });
  }
}
