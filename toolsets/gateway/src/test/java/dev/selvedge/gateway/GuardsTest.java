package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.EdgeConnectEnvFile;
import dev.selvedge.gateway.demo.Simulator;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.ManualClock;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class GuardsTest {
  private static final String GROUP =
      "{'method': 'POST', 'path': '/ipObjects/addressGroup', 'body': {'name': 'g', 'password':"
          + " 'typed-secret'}}";
  private static final String FORWARD =
      "{'method': 'POST', 'path': '/appliance/rest', 'query': {'nePk': '1.NE', 'url': 'URL'},"
          + " 'body': {}}";

  private static Simulator simulator;
  @TempDir Path folder;
  private TestGateway gateway;

  @BeforeAll
  static void startSimulator() {
    simulator = new Simulator(0, Clock.systemUTC());
  }

  @AfterAll
  static void stopSimulator() {
    simulator.close();
  }

  @BeforeEach
  void start() {
    gateway = new TestGateway(Environment.isolatedIn(folder));
  }

  @AfterEach
  void stop() {
    gateway.close();
  }

  private boolean hasGroup(String name) {
    return gateway.attempt("api_get", "{'path': '/ipObjects/addressGroup?name=" + name + "'}")
        instanceof Result.Success;
  }

  @Test
  void eachOptInOpensOnlyItsOwnDoor() {
    gateway.add(simulator, "{}");
    assertThat(gateway.refusal("api_write", GROUP)).contains("read-only");
    assertThat(
            gateway
                .call("api_read_post", "{'path': '/health', 'body': {}}")
                .path("http_status")
                .asInt())
        .isEqualTo(200);
    assertThat(gateway.refusal("api_read_post", "{'path': '/ipObjects/addressGroup', 'body': {}}"))
        .contains("counts as a write");
    assertThat(gateway.refusal("api_get", "{'path': '/authentication/logout'}"))
        .contains("counts as a write");
    assertThat(gateway.refusal("api_get", "{'path': '/appliance/rest?nePk=1.NE&url=reboot'}"))
        .contains("counts as a write");

    gateway.add(simulator, "{'writes': true, 'get_only': true}");
    assertThat(
            gateway.refusal("api_write", GROUP)
                + gateway.refusal("api_read_post", "{'path': '/health', 'body': {}}"))
        .containsPattern("get_only.*get_only");

    gateway.add(simulator, "{'writes': true}");
    assertThat(gateway.refusal("api_write", FORWARD.replace("URL", "bgp")))
        .contains("second opt-in");
    assertThat(
            gateway.refusal("api_write", "{'method': 'DELETE', 'path': '/appliance/?nePk=1.NE'}"))
        .contains("appliance_lifecycle");

    gateway.add(
        simulator,
        "{'writes': true, 'passthrough': true, 'allow_high_risk': ['appliance_lifecycle']}");
    gateway.write("{'method': 'DELETE', 'path': '/appliance?nePk=1.NE'}").orThrow();
    gateway.write(FORWARD.replace("URL", "bgp")).orThrow();
    for (String url :
        List.of("reboot", "/Re-Boot?x=1", "bgp/../reboot", "%72eboot", "rest/json/users")) {
      assertThat(gateway.refusal("api_write", FORWARD.replace("URL", url)))
          .as(url)
          .containsAnyOf("high-risk", "plain path");
    }
  }

  @Test
  void aBlockedPathIsNotReachedThroughThePassthrough() {
    gateway.add(simulator, "{'writes': true, 'passthrough': true, 'blocked': ['/bgp']}");
    assertThat(gateway.refusal("api_write", FORWARD.replace("URL", "bgp/config/system")))
        .contains("blocked writes to /bgp/config/system");
  }

  @Test
  void theListOfRefusedWritesIncludesTheOperatorsOwnBlocks() {
    gateway.add(simulator, "{'blocked': ['/ipObjects'], 'allow_high_risk': ['all']}");
    assertThat(
            gateway
                .asOwner("list_high_risk", "{}")
                .path("operations")
                .valueStream()
                .filter(row -> !row.path("allowed").asBoolean())
                .map(row -> row.path("method").asString() + " " + row.path("path").asString()))
        .containsExactly("POST /ipObjects/addressGroup", "DELETE /ipObjects/addressGroup");
  }

  @Test
  void aWriteTakesTwoStepsAndItsCodeFitsOnlyThatRequestOnce() throws IOException {
    gateway.add(simulator, "{'writes': true}");
    JsonNode first = gateway.call("api_write", GROUP);
    assertThat(first.path("status").asString()).isEqualTo("confirmation_required");
    assertThat(hasGroup("g")).isFalse();

    String confirmed =
        "{'confirmation': "
            + first.path("confirmation")
            + ", 'method': 'post', 'path': '/ipObjects/addressGroup', 'body': {'password':"
            + " 'typed-secret', 'name': 'g'}}";
    assertThat(gateway.refusal("api_write", confirmed.replace("typed-secret", "other")))
        .contains("different request");
    assertThat(gateway.call("api_write", confirmed).path("status").asString()).isEqualTo("done");
    assertThat(gateway.refusal("api_write", confirmed)).contains("already used");
    assertThat(hasGroup("g")).isTrue();

    assertThat(gateway.asOwner("query_audit", "{'tool': 'api_write'}").findValuesAsString("step"))
        .containsExactly("awaiting_confirmation", "confirmed", "executed");
    assertThat(first + gateway.auditTrail()).doesNotContain("typed-secret", simulator.key());
    assertThat(Files.getPosixFilePermissions(gateway.core.home().folder().resolve("audit.jsonl")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void whereThePersonCanBeAskedTheModelGetsNoCode() {
    gateway.add(simulator, "{'writes': true}");
    for (boolean agrees : List.of(false, true)) {
      UserPrompter person =
          new UserPrompter() {
            @Override
            public boolean canBeAsked() {
              return true;
            }

            @Override
            public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
              assertThat(message).contains("/ipObjects/addressGroup", "asked");
              return Optional.of(Json.object().put("confirm", agrees));
            }
          };
      assertThat(
              gateway
                  .core
                  .dispatcher()
                  .call(
                      gateway.model,
                      "api_write",
                      TestGateway.json(GROUP.replace("'g'", "'asked'")),
                      Progress.NONE,
                      person)
                  .orThrow()
                  .structured()
                  .has("confirmation"))
          .isFalse();
      assertThat(hasGroup("asked")).isEqualTo(agrees);
    }
  }

  @Test
  void aWriteThatCannotBeAuditedIsNotSent() throws IOException {
    gateway.add(simulator, "{'writes': true}");
    Files.createDirectories(gateway.core.home().folder().resolve("audit.jsonl"));
    assertThat(gateway.write(GROUP.replace("'g'", "'unaudited'")).text())
        .contains("cannot be audited");
    assertThat(hasGroup("unaudited")).isFalse();
  }

  @Test
  void aSecretBehindThePassthroughGoesBackOnlyToItsOwnAppliance() {
    gateway.add(simulator, "{'writes': true, 'passthrough': true}");
    JsonNode read =
        gateway
            .call("api_get", "{'path': '/appliance/rest?nePk=2.NE&url=bgp/config/neighbor'}")
            .path("body");
    String back =
        "{'method': 'POST', 'path': '/appliance/rest?nePk=2.NE&url=bgp/config/neighbor', 'body': "
            + read
            + "}";
    assertThat(read.toString()).contains("<REDACTED:").doesNotContain("simulated");
    assertThat(gateway.refusal("api_write", back.replace("2.NE", "3.NE")))
        .contains("only where it came from");
    assertThat(gateway.write(back).orThrow().structured().path("body")).isEqualTo(read);
  }

  @Test
  void aCertificateIsTrustedOnlyByItsPinOrItsAuthority() {
    ApiConfig.Auth auth = new ApiConfig.Auth(ApiConfig.Scheme.HEADER, "key", "X-Auth-Token", "");
    gateway.core.secrets().put("key", simulator.key());
    for (ApiConfig.Tls wrong :
        List.of(ApiConfig.Tls.SYSTEM, new ApiConfig.Tls("00".repeat(32), null, null))) {
      assertThatThrownBy(
              () ->
                  gateway.add(
                      "lab", ApiConfig.Kind.EDGECONNECT, simulator.url(), null, auth, wrong, "{}"))
          .hasMessageContaining("is not trusted");
    }
    gateway.add(
        "lab",
        ApiConfig.Kind.EDGECONNECT,
        simulator.url(),
        null,
        auth,
        new ApiConfig.Tls(null, simulator.certificatePem(), null),
        "{}");
    assertThat(gateway.asOwner("test_api", "{'name': 'lab'}").path("path").asString())
        .isEqualTo("/gms/versions");
  }

  @Test
  void aDotenvFileWorksAsPeopleSaveItAndItsRateWaitsRatherThanFails() throws IOException {
    try (DatagramSocket syslog = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      Path file =
          Files.writeString(
              folder.resolve(".env"),
              String.join(
                  "\r\n",
                  "\ufeff# Lab",
                  "ORCH_1 = Lab",
                  "export lab_base_url=" + simulator.url() + "/gms/rest/",
                  "lab_api_key=\"" + simulator.key() + "\" # read-only",
                  "",
                  "lab_tls_sha256=sha256 Fingerprint="
                      + simulator
                          .fingerprint()
                          .toUpperCase(Locale.ROOT)
                          .replaceAll("(..)(?!$)", "$1:"),
                  "lab_mcp_writes=True",
                  "lab_mcp_read_rate=2",
                  "mcp_audit_sqlite=a.db",
                  "mcp_audit_syslog=udp://127.0.0.1:" + syslog.getLocalPort()));
      Environment environment = Environment.isolatedIn(folder).withClock(new ManualClock());
      try (TestGateway fromFile =
          new TestGateway(new EdgeConnectEnvFile(file, environment).applyTo(environment))) {
        assertThat(fromFile.call("list_orchestrators", "{}").at("/apis/0").toString())
            .contains("\"name\":\"Lab\"", "\"writes_enabled\":true", "\"default\":true");
        List<String> stages = new ArrayList<>();
        for (int call = 1; call <= 5; call++) {
          assertThat(stages).isEmpty();
          fromFile
              .core
              .dispatcher()
              .call(
                  fromFile.model,
                  "api_get",
                  TestGateway.json("{'path': '/gms/versions'}"),
                  (stage, _, _) -> stages.add(stage))
              .orThrow();
        }
        assertThat(stages).contains("Keeping to the rate of Lab reads");
        assertThat(fromFile.core.database().number("SELECT count(*) FROM audit_record"))
            .isEqualTo(6);
      }
      DatagramPacket packet = new DatagramPacket(new byte[9_000], 9_000);
      syslog.setSoTimeout(30_000);
      syslog.receive(packet);
      assertThat(new String(packet.getData(), UTF_8))
          .startsWith("<110>1 ")
          .contains("list_orchestrators");
    }
  }
}
