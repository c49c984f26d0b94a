package dev.selvedge.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Http;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The provider is a fake on loopback that serves a discovery document and its keys. */
class OidcTest {
  @TempDir Path folder;

  @Test
  void onlyCurrentTokensOfTheProviderForThisServerCount() throws Exception {
    ECKey key = new ECKeyGenerator(Curve.P_256).keyID("one").generate();
    HttpServer provider =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String issuer = "http://127.0.0.1:" + provider.getAddress().getPort() + "/team";
    Map.of(
            "/team/.well-known/openid-configuration",
            Json.compact(Map.of("issuer", issuer, "jwks_uri", issuer + "/keys")),
            "/team/keys",
            new JWKSet(key).toString())
        .forEach(
            (path, body) ->
                provider.createContext(
                    path,
                    exchange -> {
                      exchange.sendResponseHeaders(200, 0);
                      exchange.getResponseBody().write(body.getBytes(UTF_8));
                      exchange.close();
                    }));
    provider.start();
    try (Rig rig =
        new Rig(
            folder,
            "serve.oidc.issuer",
            issuer,
            "serve.oidc.audience",
            "selvedge",
            "serve.oidc.groups_claim",
            "realm.roles",
            "serve.oidc.readers",
            "staff",
            "serve.oidc.admins",
            "leads")) {
      JWTClaimsSet sound =
          new JWTClaimsSet.Builder()
              .issuer(issuer)
              .audience("selvedge")
              .subject("ada")
              .claim("exp", Instant.now().getEpochSecond() + 3600)
              .claim("realm", Map.of("roles", List.of("staff")))
              .build();
      assertThat(
              rig.http
                  .get("/.well-known/oauth-protected-resource/mcp")
                  .at("/authorization_servers/0"))
          .isEqualTo(issuer);
      assertThat(whoami(rig, sign(sound, key)).at("/role")).isEqualTo("reader");
      assertThat(
              whoami(rig, sign(with(sound, "realm", Map.of("roles", List.of("leads"))), key))
                  .at("/role"))
          .isEqualTo("admin");
      assertThat(whoami(rig, sign(with(sound, "realm", null), key)).status()).isEqualTo(403);
      assertThat(whoami(rig, sign(with(sound, "sub", "bo"), key)).at("/caller"))
          .isNotEqualTo(whoami(rig, sign(sound, key)).at("/caller"));
      for (String token :
          List.of(
              sign(with(sound, "aud", "other"), key),
              sign(with(sound, "iss", issuer + "x"), key),
              sign(with(sound, "exp", Instant.now().getEpochSecond() - 600), key),
              sign(with(sound, "exp", null), key),
              sign(sound, new ECKeyGenerator(Curve.P_256).keyID("one").generate()),
              sign(sound, new ECKeyGenerator(Curve.P_256).keyID("two").generate()),
              new PlainJWT(sound).serialize(),
              "eyJ.nonsense")) {
        assertThat(whoami(rig, token).status()).isEqualTo(401);
      }
      assertThat(whoami(rig, rig.key("ci", "reader")).status()).isEqualTo(200);
    } finally {
      provider.stop(0);
    }
  }

  /** No provider is contacted for this. */
  @ParameterizedTest
  @CsvSource({
    "https://login.microsoftonline.com/tenant/v2.0, '', https://selvedge.example/mcp/.default",
    "https://login.example/realms/team, '', openid",
    "https://login.example/realms/team, 'api://one/use,offline_access', api://one/use"
        + " offline_access"
  })
  void discoveryAndThe401NameTheScopes(String issuer, String configured, String scopes) {
    try (Rig rig =
        new Rig(
            folder,
            "serve.public_url",
            "https://selvedge.example",
            "serve.oidc.issuer",
            issuer,
            "serve.oidc.scopes",
            configured)) {
      assertThat(
              rig.http
                  .get("/.well-known/oauth-protected-resource/mcp")
                  .json()
                  .path("scopes_supported"))
          .map(scope -> scope.asString())
          .containsExactly(scopes.split(" "));
      assertThat(rig.http.post("/mcp", "{}").header("WWW-Authenticate"))
          .endsWith("scope=\"" + scopes + "\"");
    }
  }

  private static JWTClaimsSet with(JWTClaimsSet claims, String name, Object value) {
    return new JWTClaimsSet.Builder(claims).claim(name, value).build();
  }

  private static String sign(JWTClaimsSet claims, ECKey key) throws Exception {
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(), claims);
    token.sign(new ECDSASigner(key));
    return token.serialize();
  }

  private static Http.Answer whoami(Rig rig, String token) {
    return rig.http.as(token).call("whoami", Map.of());
  }
}
