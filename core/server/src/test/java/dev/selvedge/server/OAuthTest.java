package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Http.Answer;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class OAuthTest {
  // The example pair of RFC 7636.
  private static final String VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
  private static final String CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

  private Rig rig;
  private String key;
  private String client;

  @BeforeEach
  void start(@TempDir Path folder) {
    rig = new Rig(folder);
    key = rig.key("ada", "reader");
    client = register("http://localhost:1/back").at("/client_id");
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({"SDK_1,/mcp", "CLIENT_2,/api/mcp", "CLIENT_2_MODERN,/mcp/pro"})
  void anOfficialClientSignsInAndRefreshes(McpClient.Kind kind, String path) {
    JsonNode flow =
        Json.parse(
            Run.of(Node.script("oauth.mjs", kind.name(), rig.server.address() + path, key), "")
                .success(),
            "The flow");
    assertThat(flow.path("state").asString()).isEqualTo("a b&c");
    assertThat(flow.path("caller").asString())
        .isEqualTo(rig.http.as(key).call("mirror", Map.of()).at("/caller"));
    assertThat(flow.at("/second/refresh_token")).isNotEqualTo(flow.at("/first/refresh_token"));
    assertThat(flow.toString()).doesNotContain(key);
  }

  @Test
  void aCodeNeedsItsVerifierAndClientAndWorksOnce() {
    assertThat(trade(code(), Map.of("code_verifier", VERIFIER + "x")).at("/error"))
        .isEqualTo("invalid_grant");
    assertThat(
            trade(
                    code(),
                    Map.of("client_id", register("https://host.example/back").at("/client_id")))
                .at("/error"))
        .isEqualTo("invalid_grant");
    assertThat(trade(code(), Map.of("redirect_uri", "http://localhost:3/back")).at("/error"))
        .isEqualTo("invalid_grant");
    assertThat(trade(code(), Map.of("resource", "https://other.example/mcp")).at("/error"))
        .isEqualTo("invalid_target");
    String code = code();
    Answer tokens = trade(code, Map.of());
    assertThat(ping(tokens)).isEqualTo(200);
    assertThat(rig.http.as(tokens.at("/access_token")).call("mirror", Map.of()).status())
        .as("it is for MCP alone")
        .isEqualTo(401);
    assertThat(trade(code, Map.of()).status()).isEqualTo(400);
    assertThat(ping(tokens)).as("a replayed code ends what it gave").isEqualTo(401);
  }

  @Test
  void refreshTokensRotateAndAReplayEndsTheConnection() {
    Answer first = trade(code(), Map.of());
    rig.clock.advance(Duration.ofHours(1));
    Answer second = refresh(first);
    assertThat(ping(first) + " " + ping(second)).isEqualTo("401 200");
    assertThat(refresh(first).at("/error")).isEqualTo("invalid_grant");
    assertThat(ping(second) + " " + refresh(second).status()).isEqualTo("401 400");
  }

  @Test
  void revokingATokenOrItsKeyEndsIt() {
    Answer one = trade(code(), Map.of());
    Answer other = trade(code(), Map.of());
    rig.http.submit("/oauth/revoke", Map.of("token", one.at("/refresh_token")));
    assertThat(ping(one) + " " + ping(other)).isEqualTo("401 200");
    rig.owner("revoke_key", Map.of("id", "ada"));
    assertThat(ping(other) + " " + refresh(other).status()).isEqualTo("401 400");
  }

  @Test
  void nobodyIsSentToAnAddressThatWasNotRegistered() {
    assertThat(
            Stream.of(
                    "http://host.example/back",
                    "javascript://a/x",
                    "https://a.example/#x",
                    "http://localhost.example/",
                    "https://u@a.example/")
                .map(uri -> register(uri).at("/error")))
        .containsOnly("invalid_redirect_uri");
    assertThat(authorize(Map.of("redirect_uri", "https://other.example/back")).status())
        .isEqualTo(400);
    assertThat(authorize(Map.of("client_id", "nobody")).status()).isEqualTo(400);
    assertThat(authorize(Map.of("key", "wrong")).status()).isEqualTo(401);
    assertThat(authorize(Map.of("code_challenge_method", "plain")).header("Location"))
        .startsWith("http://localhost:2/back?error=invalid_request");
    assertThat(authorize(Map.of("deny", "yes")).header("Location")).contains("error=access_denied");
  }

  private Answer register(String redirect) {
    return rig.http.post(
        "/oauth/register", Json.compact(Map.of("redirect_uris", List.of(redirect))));
  }

  private Answer authorize(Map<String, String> changes) {
    Map<String, String> form =
        new HashMap<>(
            Map.of(
                "client_id",
                client,
                "redirect_uri",
                "http://localhost:2/back",
                "response_type",
                "code",
                "code_challenge",
                CHALLENGE,
                "code_challenge_method",
                "S256",
                "key",
                key));
    form.putAll(changes);
    return rig.http.submit("/oauth/authorize", form);
  }

  private String code() {
    return authorize(Map.of()).header("Location").replaceFirst(".*code=([^&]+).*", "$1");
  }

  private Answer trade(String code, Map<String, String> changes) {
    Map<String, String> form =
        new HashMap<>(
            Map.of(
                "grant_type",
                "authorization_code",
                "client_id",
                client,
                "code",
                code,
                "code_verifier",
                VERIFIER));
    form.putAll(changes);
    return rig.http.submit("/oauth/token", form);
  }

  private Answer refresh(Answer tokens) {
    return rig.http.submit(
        "/oauth/token",
        Map.of(
            "grant_type",
            "refresh_token",
            "client_id",
            client,
            "refresh_token",
            tokens.at("/refresh_token")));
  }

  private int ping(Answer tokens) {
    Http holder = rig.http.as(tokens.at("/access_token"));
    return holder.post("/mcp", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}").status();
  }
}
