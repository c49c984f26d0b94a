package dev.selvedge.channels.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.channels.service.Services;
import dev.selvedge.testkit.Property;
import org.junit.jupiter.api.Test;

class AddressTest {
  @Test
  void aChatsIdMayHoldColonsAndAnUnknownChannelIsExplained() {
    Property.check(
        100,
        random -> {
          Address address =
              new Address(
                  Property.oneOf(random, Services.NAMES),
                  "!" + Property.text(random, ":/@aZ.-1", 20));
          assertThat(Address.parse(" " + address + " ")).isEqualTo(address);
          assertThatThrownBy(() -> Address.parse("fax" + address.chat()))
              .hasMessageContaining("CHANNEL:CHAT");
        });
  }
}
