package dev.selvedge.channels.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.testkit.Property;
import org.junit.jupiter.api.Test;

class ChatAddressTest {
  @Test
  void aChatsIdMayHoldColonsAndAnUnknownChannelIsExplained() {
    Property.check(
        100,
        random -> {
          ChatAddress address =
              new ChatAddress(
                  Property.oneOf(random, ChannelFactory.NAMES),
                  "!" + Property.text(random, ":/@aZ.-1", 20));
          assertThat(ChatAddress.parse(" " + address + " ")).isEqualTo(address);
          assertThatThrownBy(() -> ChatAddress.parse("fax" + address.chat()))
              .hasMessageContaining("CHANNEL:CHAT");
        });
  }
}
