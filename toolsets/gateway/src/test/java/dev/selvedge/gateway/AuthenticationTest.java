package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.ApiClients;
import dev.selvedge.gateway.http.PercentEncoding;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Run;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AuthenticationTest {
  private static final String READ = "{'path': '/items'}";

  @TempDir Path folder;
  private Shop shop;
  private TestGateway gateway;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    gateway =
        new TestGateway(
            Environment.isolatedIn(folder).with("SELVEDGE_SECRET_KEY", "key-of-the-shop"));
  }

  @AfterEach
  void stop() {
    gateway.close();
    shop.close();
  }

  @Test
  void fixedHeadersGoWithEveryRequestAndASecretOneIsHiddenInAnEcho() throws Exception {
    gateway.addShop(
        shop.url(),
        Shop.spec(),
        "'fixed_header': {'CF-Access-Client-Id': 'me.access'}, 'secret_header':"
            + " {'CF-Access-Client-Secret': 'key'}");
    shop.next(200, "{'saw': 'key-of-the-shop'}");
    assertThat(gateway.attempt("api_get", READ).text() + gateway.auditTrail())
        .doesNotContain("key-of-the-shop");
    assertThat(shop.seen.getLast().headers())
        .containsEntry("Cf-access-client-id", List.of("me.access"))
        .containsEntry("Cf-access-client-secret", List.of("key-of-the-shop"));
    gateway.asOwner(
        "add_api", "{'name': 'shop', 'secret_header': {'cf-access-client-secret': ''}}");
    gateway.call("api_get", READ);
    assertThat(shop.seen.getLast().headers())
        .containsKey("Cf-access-client-id")
        .doesNotContainKey("Cf-access-client-secret");
    assertThatThrownBy(
            () ->
                gateway.asOwner(
                    "add_api", "{'name': 'shop', 'fixed_header': {'X-Api-Key': 'abc'}}"))
        .hasMessageContaining("--secret-header");
  }

  @Test
  void plainHttpNeedsTheChoice() throws Exception {
    // This spelling of loopback is not recognised as such, so it counts as a private network.
    String url = shop.url().replace("127.0.0.1", "[::ffff:127.0.0.1]");
    assertThatThrownBy(() -> gateway.addShop(url, Shop.spec(), ""))
        .hasMessageContaining("--plain-http");
    gateway.addShop(url, Shop.spec(), "'plain_http': true");
    gateway.call("api_get", READ);
    assertThat(shop.seen).hasSize(1);
  }

  @Test
  void aTokenServerGetsItsParametersAndItsReasonIsShown() throws Exception {
    gateway.addShop(
        shop.url(),
        Shop.spec(),
        "'secret': 'key', 'client_id': 'c', 'token_url': '"
            + shop.url()
            + "/token', 'audience': 'urn:shop', 'token_param': {'resource': 'r'}");
    shop.next(
        403,
        "{'error': 'access_denied', 'error_description': 'No such audience for key-of-the-shop'}");
    assertThat(gateway.refusal("api_get", READ))
        .contains("access_denied: No such audience")
        .doesNotContain("key-of-the-shop");
    assertThat(shop.seen.getLast().body())
        .isEqualTo("grant_type=client_credentials&audience=urn%3Ashop&resource=r");
  }

  @Test
  void aUserSignsInWithPkceAndStaysSignedIn() throws Exception {
    gateway.addShop(shop.url(), Shop.spec(), "'secret': 'key'");
    gateway.addShop(
        shop.url(),
        Shop.spec(),
        "'client_id': 'c', 'token_url': '"
            + shop.url()
            + "/token', 'authorization_url': '"
            + shop.url()
            + "/authorize'");
    assertThat(gateway.refusal("api_get", READ)).contains("api login shop");
    JsonNode asked =
        form(
            URI.create(
                    gateway.asOwner("begin_api_login", "{'name': 'shop'}").path("url").asString())
                .getRawQuery());
    String back = asked.path("redirect_uri").asString() + "?code=the-code&state=";
    try (HttpClient browser = HttpClient.newHttpClient()) {
      for (String state : List.of("wrong", asked.path("state").asString())) {
        assertThat(
                browser
                    .send(
                        HttpRequest.newBuilder(URI.create(back + state)).build(),
                        HttpResponse.BodyHandlers.discarding())
                    .statusCode())
            .isEqualTo(state.equals("wrong") ? 400 : 200);
      }
    }
    shop.next(200, "{'access_token': 'first', 'refresh_token': 'again-1', 'expires_in': 600}");
    gateway.asOwner("finish_api_login", "{'name': 'shop'}");
    assertThat(Base64.getUrlDecoder().decode(asked.path("code_challenge").asString()))
        .isEqualTo(
            Sha256.digest()
                .digest(
                    form(shop.seen.getLast().body())
                        .path("code_verifier")
                        .asString()
                        .getBytes(UTF_8)));
    shop.next(401, "").next(200, "{'access_token': 'second', 'refresh_token': 'again-2'}");
    gateway.call("api_get", READ);
    assertThat(shop.seen.get(2).body())
        .isEqualTo("grant_type=refresh_token&refresh_token=again-1&client_id=c");
    assertThat(shop.seen.getLast().headers().getFirst("Authorization")).isEqualTo("Bearer second");
    gateway.asOwner("logout_api", "{'name': 'shop'}");
    assertThat(gateway.refusal("api_get", READ)).contains("api login shop");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "genrsa -traditional -out key.pem",
        "genrsa -out key.pem",
        "ecparam -genkey -name prime256v1 -out key.pem"
      })
  void aServerThatInsistsOnAClientCertificateGetsIt(String makeKey) throws Exception {
    for (String step :
        List.of(
            makeKey,
            "req -x509 -key key.pem -subj /CN=me -addext subjectAltName=IP:127.0.0.1 -out cert.pem",
            "pkcs12 -export -in cert.pem -inkey key.pem -passout pass:key-of-the-shop -out"
                + " both.p12")) {
      Run.of(
              new ProcessBuilder((Checkout.program("openssl") + " " + step).split(" "))
                  .directory(folder.toFile()),
              "")
          .success();
    }
    SSLContext tls =
        ApiClients.trust(
                new ApiConfig.Tls(
                    null,
                    Files.readString(folder.resolve("cert.pem")),
                    new ApiConfig.ClientCertificate(folder + "/both.p12", null, "key")),
                gateway.context.secrets())
            .orElseThrow();
    HttpsServer server =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              exchange.sendResponseHeaders(204, -1);
              exchange.close();
            });
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters strict = tls.getDefaultSSLParameters();
            strict.setNeedClientAuth(true);
            parameters.setSSLParameters(strict);
          }
        });
    server.start();
    try {
      gateway.addShop(
          "https://127.0.0.1:" + server.getAddress().getPort(),
          Shop.spec(),
          "'ca_bundle': 'cert.pem'");
      assertThat(gateway.refusal("api_get", READ)).contains("--client-cert");
      for (String flags :
          List.of(
              "'client_cert': 'cert.pem', 'client_key': 'key.pem'",
              "'client_cert': 'both.p12', 'client_password': 'key'")) {
        gateway.asOwner("add_api", "{'name': 'shop', " + flags + "}");
        assertThat(gateway.call("api_get", READ).path("http_status").asInt()).isEqualTo(204);
      }
      assertThatThrownBy(
              () -> gateway.asOwner("add_api", "{'name': 'shop', 'client_cert': 'cert.pem'}"))
          .hasMessageContaining("--client-key");
    } finally {
      server.stop(0);
    }
  }

  private static JsonNode form(String encoded) {
    return ValidatedRequest.asTree(PercentEncoding.parseQuery(encoded));
  }
}
