package dev.selvedge.workspace.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class KnownUrlsTest {
  @Test
  void anAddressIsKnownHoweverASentenceWrapsItAndNoLongerOneIs() {
    Property.check(
        300,
        random -> {
          String address =
              Property.oneOf(random, List.of("https://", "http://", ""))
                  + "Docs.example/a"
                  + Property.text(random, "ab0_-./?=&%é", 20)
                  + Property.oneOf(random, List.of("z", "_(z)", "?l[]=z", "?l[0]=z"));
          String wrapped =
              Property.oneOf(
                      random,
                      List.of(
                          "%s",
                          "%s.",
                          "<%s>",
                          "(%s),",
                          "[see](%s)",
                          "[see](%s)[on](https://b.example)",
                          "`%s`",
                          "\"%s\"",
                          "**%s**"))
                  .formatted(address);
          KnownUrls leads = new KnownUrls();
          leads.note(
              "talk",
              Property.awkwardText(random, 40)
                  + " "
                  + wrapped
                  + " "
                  + Property.awkwardText(random, 40));
          assertThat(leads.has("talk", AddressPolicy.addressOf(address))).as(wrapped).isTrue();
          assertThat(leads.has("talk", AddressPolicy.addressOf(address + "x"))).isFalse();
          assertThat(leads.has("other", AddressPolicy.addressOf(address))).isFalse();
        });
  }
}
