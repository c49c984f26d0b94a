package dev.selvedge.workspace.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProxyTargetTest {
  @Test
  void aRequestGoesOnWithoutWhatWasMeantForTheProxy() {
    assertThat(
            ProxyTarget.parse(
                "GET http://A.example:81/x?y HTTP/1.1\r\n"
                    + "Host: a\r\n"
                    + "Proxy-Authorization: z\r\n"
                    + "Connection: keep-alive\r\n\r\n"))
        .contains(
            new ProxyTarget(
                "a.example", 81, "GET /x?y HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"));
    assertThat(ProxyTarget.parse("GET http://good.example@bad.example/ HTTP/1.1\r\n\r\n"))
        .isEmpty();
  }

  @Test
  void whateverIsSentNamesAPlainHostOrNone() {
    Property.check(
        2_000,
        random -> {
          String place =
              Property.text(random, "a1.:@/[] \r$\u001b", 6) + ":" + random.nextInt(70_000);
          ProxyTarget.parse(
                  Property.oneOf(random, List.of("CONNECT ", "GET http://"))
                      + place
                      + " HTTP/1.1\r\n\r\n")
              .ifPresent(
                  target -> {
                    assertThat(target.host()).matches("[a1.:\\[\\]]+");
                    assertThat(target.port()).isBetween(1, 65_535);
                    assertThat(ProxyTarget.parse(target.forProxy())).contains(target);
                  });
        });
  }

  @Test
  void anOutsideNameMayNotLeadToThisMachine() {
    assertThat(ProxyServer.isAsNamed("a.example", InetAddress.ofLiteral("127.0.0.1"))).isFalse();
    assertThat(ProxyServer.isAsNamed("a.example", InetAddress.ofLiteral("fe80::1"))).isFalse();
    assertThat(ProxyServer.isAsNamed("a.example", InetAddress.ofLiteral("10.0.0.7"))).isTrue();
  }
}
