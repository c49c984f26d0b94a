package dev.selvedge.io.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Property;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Nothing here is looked up or connected to. */
class AddressesTest {
  @Test
  void anAddressIsReadAsABrowserWould() {
    assertThat(Addresses.parse(" HTTPS://Bücher.example:443/a b/é%20%?q=[1]|#top "))
        .hasToString("https://xn--bcher-kva.example:443/a%20b/%C3%A9%20%25?q=%5B1%5D%7C");
    assertThat(Addresses.origin(Addresses.parse("https://a.example:443/x")))
        .isEqualTo("https://a.example");
    for (String bad :
        List.of(
            "file:///etc/hosts",
            "http://",
            "http://a b/",
            "http://a.example:99999",
            "http://me:hunter2@a.example")) {
      assertThatThrownBy(() -> Addresses.parse(bad))
          .isInstanceOf(ToolError.class)
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void anyPathIsTakenAndLeavesTheHostAlone() {
    Property.check(
        300,
        random -> {
          URI address =
              Addresses.parse(
                  "http://a.example/"
                      + Property.awkwardText(random, 30)
                      + Property.text(random, "%@:/\\?#[]2f", 12));
          assertThat(address.getHost()).isEqualTo("a.example");
          assertThat(Addresses.parse(address.toString())).isEqualTo(address);
        });
  }

  @Test
  void onlyTheOpenInternetIsPublic() {
    assertThat(
            Stream.of(
                    "0.0.0.0",
                    "10.1.2.3",
                    "100.127.0.1",
                    "127.9.9.9",
                    "169.254.1.1",
                    "172.31.255.255",
                    "192.168.0.1",
                    "255.255.255.255",
                    "::",
                    "::1",
                    "fd00::1",
                    "fe80::1",
                    "::ffff:10.0.0.1",
                    "64:ff9b::a00:1",
                    "2002:a00:1::1")
                .map(InetAddress::ofLiteral))
        .noneMatch(Addresses::isPublic);
    assertThat(
            Stream.of(
                    "11.0.0.1",
                    "100.128.0.1",
                    "172.32.0.1",
                    "223.1.1.1",
                    "2600::1",
                    "64:ff9b::b00:1")
                .map(InetAddress::ofLiteral))
        .allMatch(Addresses::isPublic);
    assertThat(
            Stream.of("http://a.example", "http://127.0.0.1.example", "http://localhost.example")
                .map(Addresses::parse))
        .noneMatch(Addresses::isConfidential);
  }

  @Test
  void theProxyVariablesAreFollowed() {
    Proxies proxies =
        new Proxies(
            Environment.isolatedIn(Path.of("/"))
                .with("https_proxy", "me:pw@proxy.example:3128/")
                .with(
                    "NO_PROXY",
                    "x, .Inside.example,10.0.0.0/8 ported.example:443,fd00::1,no/block"));
    assertThat(proxies.to(Addresses.parse("https://a.example")))
        .contains(InetSocketAddress.createUnresolved("proxy.example", 3128));
    assertThat(
            Stream.of(
                    "http://a.example",
                    "https://b.inside.example",
                    "https://localhost",
                    "https://10.1.2.3",
                    "https://ported.example",
                    "https://[fd00::1]")
                .map(Addresses::parse)
                .map(proxies::to))
        .allMatch(Optional::isEmpty);
    assertThat(
            Stream.of(
                    "https://11.1.2.3", "https://ported.example:8443", "https://notinside.example")
                .map(Addresses::parse)
                .map(proxies::to))
        .allMatch(Optional::isPresent);
  }
}
