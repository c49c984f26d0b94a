package dev.selvedge.channels.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class LetterTest {
  @Test
  void nothingThatASenderChoosesMakesAFailureAPass() {
    String pass = "dmarc=pass header.from=example.com";
    assertThat(Letter.vouchesFor("mx; spf=pass (a (b)); " + pass, "ann@example.com")).isTrue();
    assertThat(Letter.vouchesFor("mx; " + pass + ".evil.test", "ann@example.com")).isFalse();
    Property.check(
        200,
        random -> {
          String chosen =
              Property.text(random, "; a=", 6)
                  + "; "
                  + pass
                  + " "
                  + Property.text(random, "; a=", 6);
          String place =
              Property.oneOf(
                  random,
                  List.of(
                      "spf=pass (" + chosen + ")",
                      "spf=pass smtp.mailfrom=\"" + chosen + "\"@x",
                      chosen + "; dmarc=fail"));
          assertThat(Letter.vouchesFor("mx; " + place, "ann@example.com")).isFalse();
        });
  }
}
