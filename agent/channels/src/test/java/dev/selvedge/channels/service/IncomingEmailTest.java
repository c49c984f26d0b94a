package dev.selvedge.channels.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncomingEmailTest {
  @Test
  void nothingThatASenderChoosesMakesAFailureAPass() {
    String pass = "dmarc=pass header.from=example.com";
    assertThat(IncomingEmail.vouchesFor("mx; spf=pass (a (b)); " + pass, "ann@example.com"))
        .isTrue();
    assertThat(IncomingEmail.vouchesFor("mx; " + pass + ".evil.test", "ann@example.com")).isFalse();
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
          assertThat(IncomingEmail.vouchesFor("mx; " + place, "ann@example.com")).isFalse();
        });
  }
}
