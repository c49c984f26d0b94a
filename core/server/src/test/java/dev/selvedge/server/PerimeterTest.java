package dev.selvedge.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every request here goes to the server under test; other addresses appear only in its headers. */
class PerimeterTest {
  private static final String FREE = "/.well-known/oauth-authorization-server";

  @TempDir Path folder;

  @Test
  void answersOnlyToItsOwnNamesAndSites() throws Exception {
    try (Rig rig =
        new Rig(
            folder,
            "serve.public_url",
            "HTTPS://Skills.example:443/",
            "serve.allowed_hosts",
            "[inner.example, b.example]",
            "serve.allowed_origins",
            "https://tools.example")) {
      for (String host :
          List.of("skills.example", "Inner.example:8737", "localhost:1", "[::1]:2")) {
        assertThat(raw(rig, "GET " + FREE, host))
            .contains("200 OK", "\"issuer\":\"https://skills.example\"");
      }
      assertThat(raw(rig, "GET " + FREE, "skills.example.other.example"))
          .startsWith("HTTP/1.1 403");
      assertThat(
              Stream.of(
                      "https://skills.example",
                      rig.server.address(),
                      "https://tools.example",
                      "https://other.example",
                      "http://127.0.0.1:1",
                      "null")
                  .map(site -> rig.http.with("Origin", site).get(FREE).status()))
          .containsExactly(200, 200, 200, 403, 403, 403);
      assertThat(
              rig.http
                  .with("Origin", "https://tools.example")
                  .send("OPTIONS", "/mcp", "")
                  .header("Access-Control-Allow-Origin"))
          .isEqualTo("https://tools.example");
    }
  }

  @Test
  void believesForwardedAddressesOnlyFromTrustedProxies() {
    String clients = "192.0.2.0/25, 2001:db8::/32";
    try (Rig direct = new Rig(folder.resolve("a"), "serve.allowed_clients", clients);
        Rig proxied =
            new Rig(
                folder.resolve("b"),
                "serve.allowed_clients",
                clients,
                "serve.trusted_proxies",
                "127.0.0.1, 203.0.113.9")) {
      assertThat(direct.http.with("X-Forwarded-For", "192.0.2.1").get(FREE).status())
          .isEqualTo(403);
      assertThat(direct.http.get("/health").at("/status")).isEqualTo("ok");
      assertThat(
              Stream.of(
                      "192.0.2.127",
                      "192.0.2.1:555, 203.0.113.9",
                      "[2001:db8::1]:443",
                      "::ffff:192.0.2.1",
                      "192.0.2.128",
                      "192.0.2.1, 198.51.100.1",
                      "unknown")
                  .map(chain -> proxied.http.with("X-Forwarded-For", chain).get(FREE).status()))
          .containsExactly(200, 200, 200, 200, 403, 403, 400);
      Property.check(
          100,
          random -> {
            int last = random.nextInt(256);
            assertThat(proxied.http.with("X-Forwarded-For", "192.0.2." + last).get(FREE).status())
                .isEqualTo(last < 128 ? 200 : 403);
          });
    }
  }

  @ParameterizedTest
  @CsvSource({
    "serve.allowed_clients,10.0.0.0/33",
    "serve.trusted_proxies,proxy.example",
    "serve.public_url,https://a.example/path",
    "serve.oidc.issuer,http://a.example",
    "serve.max_running,0"
  })
  void aBadSettingIsNamedAtTheStart(String setting, String value) {
    assertThatThrownBy(() -> new Rig(folder, setting, value).close())
        .isInstanceOf(ToolError.class)
        .hasMessageContaining(setting);
  }

  @Test
  void noRequestLineMakesItFail() {
    try (Rig rig =
        new Rig(
            folder,
            "serve.open_catalog",
            "true",
            "limits.anonymous_requests_per_minute",
            "10000")) {
      List<String> starts =
          List.of(
              "GET /",
              "GET /api/v1/browse?",
              "POST /api/v1/",
              "GET /open/",
              "GET /oauth/authorize?",
              "POST /oauth/token?",
              "GET /sign-in?next=",
              "PUT /mcp");
      Property.check(
          300,
          random ->
              assertThat(
                      raw(
                          rig,
                          Property.oneOf(random, starts)
                              + Property.text(random, "a/%2.;=&+<\\é0?", 12),
                          "localhost"))
                  .matches("(?s)HTTP/1.1 [234].*")
                  .doesNotContain("Exception"));
    }
  }

  @Test
  void shedsWhatItCannotHoldAndRecovers() {
    try (Rig rig = new Rig(folder, "serve.max_running", "2", "serve.max_waiting", "0");
        var threads = Executors.newCachedThreadPool()) {
      Http ada = rig.http.as(rig.key("ada", "reader"));
      List<CompletableFuture<Http.Answer>> held =
          Stream.generate(
                  () -> CompletableFuture.supplyAsync(() -> ada.call("queue", Map.of()), threads))
              .limit(2)
              .toList();
      rig.shop.queued.acquireUninterruptibly(2);
      Http.Answer shed = ada.call("browse", Map.of());
      int health = rig.http.get("/health").status();
      rig.shop.till.release(2);
      assertThat(
              shed.status()
                  + " "
                  + shed.header("Retry-After")
                  + " "
                  + shed.at("/error/details/not_started")
                  + " "
                  + health)
          .isEqualTo("503 1 true 200");
      assertThat(held).allMatch(call -> call.join().status() == 200);
      // A turn ends just after its response has gone.
      assertThat(
              Stream.generate(() -> ada.call("browse", Map.of()).status())
                  .limit(10_000)
                  .anyMatch(status -> status == 200))
          .isTrue();
    }
  }

  @Test
  void aClientThatSendsAllBeforeReadingLearnsThatItWasTooMuch() throws IOException {
    try (Rig rig = new Rig(folder);
        Socket socket =
            new Socket(
                InetAddress.getLoopbackAddress(), URI.create(rig.server.address()).getPort())) {
      byte[] body = new byte[24 << 20];
      String head =
          "POST /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: ";
      socket.getOutputStream().write((head + body.length + "\r\n\r\n").getBytes(UTF_8));
      socket.getOutputStream().write(body);
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("413", "serve.max_body_bytes");
    }
  }

  private static String raw(Rig rig, String line, String host) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(rig.server.address()).getPort())) {
      socket
          .getOutputStream()
          .write(
              (line + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
