package dev.selvedge.gateway.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ApiClientsTest {
  @Test
  void plainHttpIsForHostsWhoseEveryAddressIsPrivate() {
    List<InetAddress> lab =
        Stream.of("192.168.1.5", "10.0.0.2", "100.101.2.3", "fd00::5")
            .map(InetAddress::ofLiteral)
            .toList();
    ApiClients.checkPrivate("nas", lab);
    assertThatThrownBy(
            () ->
                ApiClients.checkPrivate(
                    "nas", List.of(lab.getFirst(), InetAddress.ofLiteral("2001:1::1"))))
        .hasMessageContaining("open internet");
  }
}
