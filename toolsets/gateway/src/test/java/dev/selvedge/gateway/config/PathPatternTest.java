package dev.selvedge.gateway.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import org.junit.jupiter.api.Test;

class PathPatternTest {
  @Test
  void noSpellingEscapesAPatternAndOneStarSpansOneSegment() {
    Property.check(
        300,
        random -> {
          String segment = "x" + Property.awkwardText(random, 10).replace("/", "");
          String reboot = "Re" + Property.text(random, "-_. ", 2) + "BOOT";
          assertThat(PathPattern.matches("/{id}/reboot", "/" + segment + "/" + reboot)).isTrue();
          String deeper = "/" + segment + "/" + segment + "/" + reboot;
          assertThat(PathPattern.matches("/*/reboot", deeper)).isFalse();
          assertThat(PathPattern.matches("/**/reboot", deeper)).isTrue();
          assertThat(PathPattern.matches("/a/" + segment, "/b/" + segment)).isFalse();
        });
  }
}
