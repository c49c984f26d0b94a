package dev.selvedge.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Http.Answer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AccessTest {
  private static final Map<String, ?> NONE = Map.of();

  @TempDir Path folder;

  @Test
  void aKeyWorksWithinItsRoleAndScopeUntilItEnds() {
    try (Rig rig = new Rig(folder)) {
      Http reader = rig.http.as(rig.key("ada", "reader"));
      assertThat(reader.call("browse", Map.of("text", "é")).at("/text")).isEqualTo("é");
      assertThat(reader.call("order", NONE).status()).as("even with writes allowed").isEqualTo(403);
      assertThat(rig.http.as(rig.key("bo", "operator")).call("order", NONE).status())
          .isEqualTo(200);

      Http scoped =
          rig.http.as(
              rig.owner(
                      "create_key",
                      Map.of(
                          "name",
                          "ci",
                          "role",
                          "admin",
                          "toolsets",
                          "fixtures",
                          "expires",
                          "2 days"))
                  .path("key")
                  .asString());
      assertThat(
              Stream.of("test_simple_text", "whoami", "browse", "list_keys")
                  .map(tool -> scoped.call(tool, NONE).status()))
          .containsExactly(200, 200, 403, 403);
      assertThat(scoped.get("/admin/keys").status()).isEqualTo(403);

      rig.clock.advance(Duration.ofDays(2));
      assertThat(scoped.call("whoami", NONE).at("/error/message")).contains("expired");
      rig.owner("revoke_key", Map.of("id", "ada"));
      assertThat(reader.call("browse", NONE).at("/error/message")).contains("revoked");
      assertThat(rig.owner("list_keys", NONE).findValuesAsString("status"))
          .containsExactlyInAnyOrder("revoked", "active", "expired");
    }
  }

  @Test
  void aReplacementKeepsTheHistoryAndALimitedAdminCannotWidenItself() {
    try (Rig rig = new Rig(folder)) {
      JsonNode first =
          rig.owner(
              "create_key",
              Map.of("name", "ada", "role", "admin", "toolsets", List.of("shop, server")));
      Http old = rig.http.as(first.path("key").asString());
      String caller = old.call("mirror", NONE).at("/caller");
      assertThat(old.call("create_key", Map.of("name", "all")).status()).isEqualTo(403);
      Http renewed =
          rig.http.as(
              old.call("create_key", Map.of("name", "ada", "replaces", first.path("id").asString()))
                  .at("/key"));
      assertThat(old.call("mirror", NONE).status()).isEqualTo(401);
      assertThat(renewed.call("mirror", NONE).at("/caller")).isEqualTo(caller);
      assertThat(renewed.call("whoami", NONE).at("/role")).isEqualTo("admin");
      for (Map<String, ?> bad :
          List.of(
              Map.of("name", " "),
              Map.of("name", "x", "toolsets", "shp"),
              Map.of("name", "x", "expires", "30m"),
              Map.of("name", "x", "expires", "2001-01-01"))) {
        assertThat(rig.owner("create_key", bad).at("/error/code").asString())
            .isEqualTo("VALIDATION");
      }
    }
  }

  @Test
  void nothingLocalIsServed() {
    try (Rig rig = new Rig(folder)) {
      Http admin = rig.http.as(rig.key("ada", "admin"));
      assertThat(admin.call("open_safe", NONE).status()).isEqualTo(403);
      assertThat(admin.call("browse", Map.of("file", "notes.txt")).status()).isEqualTo(403);
      assertThat(admin.get("/openapi.json").text())
          .contains("/api/v1/browse")
          .doesNotContain("open_safe", "/backup");
      assertThat(admin.get("/openapi.json").json().findValues("requestBody").toString())
          .contains("\"text\"")
          .doesNotContain("\"file\"");
      assertThat(admin.call("break", NONE).text())
          .contains("UNEXPECTED")
          .doesNotContain("/srv/private");
      assertThat(admin.call("break", Map.of("text", "memory")).text())
          .contains("ran out of memory")
          .doesNotContain("/srv/private");
    }
  }

  @Test
  void anOpenCatalogAdmitsStrangersOnlyToWhatIsMarkedForThem() {
    try (Rig rig = new Rig(folder, "serve.open_catalog", "true")) {
      assertThat(
              Stream.of("browse", "mirror", "list_keys")
                  .map(tool -> rig.http.call(tool, NONE).status()))
          .containsExactly(200, 401, 401);
      assertThat(rig.http.as("slv_wrong").call("browse", NONE).status()).isEqualTo(401);
      String ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
      assertThat(
              Stream.of("/mcp", "/api/mcp", "/mcp/pro")
                  .map(path -> rig.http.post(path, ping).status()))
          .containsExactly(200, 200, 401);
    }
  }

  @Test
  void restTagsStableResultsAndRefusesBadBodies() {
    try (Rig rig = new Rig(folder, "serve.max_body_bytes", "2000")) {
      Http admin = rig.http.as(rig.key("ada", "admin"));
      String tag = admin.get("/api/v1/browse?text=a+b").header("ETag");
      assertThat(admin.with("If-None-Match", tag).call("browse", Map.of("text", "a b")).status())
          .isEqualTo(304);
      assertThat(admin.with("If-None-Match", tag).call("browse", Map.of("text", "c")).status())
          .isEqualTo(200);
      assertThat(admin.call("order", NONE).header("ETag")).isEmpty();
      assertThat(admin.get("/api/v1/order").status()).isEqualTo(405);
      assertThat(admin.get("/mcp").header("Allow")).isEqualTo("POST");
      assertThat(admin.get("/shelf/a%2Fb%25/c/d+e").text()).isEqualTo("[\"a/b%\",\"c/d+e\"]");
      assertThat(
              Stream.of("", "{", "[]", "[".repeat(65) + "]".repeat(65), " ".repeat(2001))
                  .map(body -> admin.post("/api/v1/browse", body).status()))
          .containsExactly(200, 400, 400, 413, 413);
      assertThat(admin.call("brows", NONE).at("/error/code")).isEqualTo("NOT_FOUND");
      assertThat(admin.get("/metrics").text())
          .contains(
              "selvedge_tool_calls_seconds_count{outcome=\"ok\",surface=\"rest\",tool=\"browse\"}"
                  + " 4")
          .doesNotContain("brows\"");
    }
  }

  @Test
  void ratesAreEachCallersOwnAndRefusalsAreAuditedWithoutKeysOrAddresses() throws Exception {
    String key;
    try (Rig rig =
        new Rig(
            folder,
            "limits.requests_per_minute",
            "2",
            "limits.anonymous_posts_per_minute",
            "1",
            "serve.trusted_proxies",
            "127.0.0.1")) {
      key = rig.key("ada", "reader");
      Http ada = rig.http.as(key);
      rig.clock.advance(Duration.ofSeconds(20));
      assertThat(
              Stream.generate(() -> ada.call("browse", NONE))
                  .limit(3)
                  .map(answer -> answer.status() + answer.header("Retry-After")))
          .containsExactly("200", "200", "42940");
      assertThat(rig.http.as(rig.key("bo", "reader")).call("browse", NONE).status()).isEqualTo(200);
      rig.clock.advance(Duration.ofSeconds(40));
      assertThat(ada.call("browse", NONE).status()).isEqualTo(200);

      assertThat(
              Stream.of("198.51.100.7", "198.51.100.7", "198.51.100.8")
                  .map(
                      address ->
                          rig.http
                              .with("X-Forwarded-For", address)
                              .post("/complain", "{}")
                              .status()))
          .containsExactly(200, 429, 200);
      Answer wrong = rig.http.as(key + "x").call("browse", NONE);
      assertThat(wrong.header("WWW-Authenticate")).startsWith("Bearer");
      assertThat(rig.owner("list_refusals", NONE).findValuesAsString("code"))
          .containsExactly("UNAUTHENTICATED", "RATE_LIMITED", "RATE_LIMITED");
      for (int i = 0; i < 80; i++) {
        rig.http.get("/nowhere");
      }
      assertThat(rig.owner("list_refusals", Map.of("limit", 1000)).path("refusals")).hasSize(62);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(key, "198.51.100");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theAuditTrailHasTheCallersAddressUnlessThatIsOff(boolean on) {
    try (Rig rig =
        new Rig(
            folder,
            "serve.audit_addresses",
            String.valueOf(on),
            "serve.trusted_proxies",
            "127.0.0.1")) {
      rig.http
          .as(rig.key("ada", "operator"))
          .with("X-Forwarded-For", "192.0.2.7")
          .call("order", Map.of())
          .success();
      assertThat(rig.owner("query_audit", Map.of()).at("/records/0/tool").asString())
          .isEqualTo("order");
      assertThat(rig.owner("query_audit", Map.of()).at("/records/0/address").asString(""))
          .isEqualTo(on ? "192.0.2.7" : "");
    }
  }
}
