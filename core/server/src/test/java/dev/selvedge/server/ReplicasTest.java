package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.jobs.Scheduler;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.PostgresServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Two servers that share a PostgreSQL database and no disk. */
class ReplicasTest {
  private final ManualClock clock = new ManualClock();
  private Rig one;
  private Rig other;
  private String key;

  @BeforeEach
  void start(@TempDir Path folder) {
    String[] settings = {
      "database.url", PostgresServer.get().newDatabase(), "limits.requests_per_minute", "30"
    };
    one = new Rig(folder.resolve("one"), clock, settings);
    other = new Rig(folder.resolve("other"), clock, settings);
    key = one.key("ada", "reader");
  }

  @AfterEach
  void stop() {
    Stream.of(one, other).filter(rig -> rig != null).forEach(Rig::close);
  }

  @Test
  void limitsAndRevocationsHoldAcrossBoth() {
    for (int i = 0; i < 30; i++) {
      (i % 2 == 0 ? one : other).http.as(key).call("mirror", Map.of()).success();
    }
    assertThat(other.http.as(key).call("mirror", Map.of()).status()).isEqualTo(429);
    clock.advance(Duration.ofMinutes(1));
    one.owner("revoke_key", Map.of("id", "ada"));
    assertThat(other.http.as(key).call("mirror", Map.of()).status()).isEqualTo(401);
  }

  @ParameterizedTest
  @EnumSource
  void anOfficialClientWorksOverHttp(McpClient.Kind kind) throws Exception {
    try (McpClient client =
        McpClient.connecting(kind, other.server.address() + "/mcp", key, true)) {
      assertThat(client.invoke("listTools").path("tools"))
          .extracting(tool -> tool.path("name").asString())
          .contains("browse", "whoami")
          .doesNotContain("open_safe", "order");
      assertThat(
              client
                  .call("browse", "{\"file\":\"a\"}")
                  .at("/structuredContent/error/code")
                  .asString())
          .isEqualTo("FORBIDDEN");
      assertThat(client.call("test_tool_with_progress", "{}").path("progress")).isNotEmpty();
      client.request("answerWith", "{\"action\":\"accept\",\"content\":{\"confirm\":true}}");
      assertThat(client.call("confirm", "{}").at("/structuredContent/text").asString())
          .isEqualTo("YES");
    }
  }

  @Test
  void aQuestionAskedByOneIsAnsweredThroughTheOther() throws Exception {
    String session =
        other
            .http
            .as(key)
            .post(
                "/mcp",
                rpc("'id':1,'method':'initialize','params':{'capabilities':{'elicitation':{}}}"))
            .header("Mcp-Session-Id");
    HttpRequest call =
        HttpRequest.newBuilder(URI.create(one.server.address() + "/mcp"))
            .headers(
                "Authorization",
                "Bearer " + key,
                "Mcp-Session-Id",
                session,
                "Content-Type",
                "application/json",
                "Accept",
                "application/json, text/event-stream")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    rpc("'id':2,'method':'tools/call','params':{'name':'confirm'}")))
            .build();
    try (HttpClient http = HttpClient.newHttpClient();
        Stream<String> lines = http.send(call, HttpResponse.BodyHandlers.ofLines()).body()) {
      Iterator<JsonNode> events =
          lines
              .filter(line -> line.startsWith("data:"))
              .map(line -> Json.parse(line.substring(5), "An event"))
              .iterator();
      String reply =
          rpc(
              "'id':'"
                  + events.next().path("id").asString()
                  + "','result':{'action':'accept','content':{'confirm':true}}");
      Http stranger = other.http.as(other.key("bo", "reader")).with("Mcp-Session-Id", session);
      stranger.post("/mcp", reply.replace("true", "false"));
      assertThat(other.http.as(key).with("Mcp-Session-Id", session).post("/mcp", reply).status())
          .isEqualTo(202);
      assertThat(events.next().at("/result/structuredContent/text").asString()).isEqualTo("YES");
    }
  }

  @Test
  void oneRunsEachJobAndTheOtherTakesOverFromADeadOne() {
    List.of(one.server, other.server).forEach(WebServer::close);
    List<Runnable> neverRun = new ArrayList<>();
    Scheduler dying =
        new Scheduler(one.core.dispatcher(), one.core.database(), clock, neverRun::add);
    List<Scheduler> both =
        Stream.of(other, one)
            .map(
                rig ->
                    new Scheduler(rig.core.dispatcher(), rig.core.database(), clock, Runnable::run))
            .toList();
    for (int hour = 1; hour < 12; hour++) {
      clock.advance(Duration.ofHours(1));
      both.forEach(Scheduler::tick);
    }
    assertThat(restocked()).isEqualTo(1);

    clock.advance(Duration.ofHours(1));
    for (int minute = 0; minute < 5; minute++) {
      dying.tick();
      clock.advance(Duration.ofMinutes(1));
      both.forEach(Scheduler::tick);
    }
    assertThat(restocked()).as("while the lease is renewed").isEqualTo(1);
    clock.advance(Duration.ofMinutes(2));
    both.forEach(Scheduler::tick);
    assertThat(restocked()).isEqualTo(2);
    assertThat(one.owner("list_jobs", Map.of()).findValuesAsString("outcome"))
        .containsExactly("ok", "ok");
  }

  @Test
  void bothOutliveARestartOfTheDatabase() {
    PostgresServer.get().crash();
    try {
      Http.Answer refused = one.http.as(key).call("mirror", Map.of());
      assertThat(
              refused.status()
                  + " "
                  + refused.header("Retry-After")
                  + " "
                  + other.http.get("/health").status())
          .isEqualTo("503 1 503");
      assertThat(refused.text()).doesNotContain("127.0.0.1");
    } finally {
      PostgresServer.get().start();
    }
    assertThat(Stream.of(one, other).map(rig -> rig.http.as(key).call("mirror", Map.of()).status()))
        .containsOnly(200);
  }

  @Test
  void aFullDiskIsNamedToCallersAndShowsInHealthUntilThereIsRoom() {
    Database database = one.core.database();
    database.update(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full;"
            + " END'");
    for (String table : List.of("quota", "server_value")) {
      database.update(
          "CREATE TRIGGER full_disk BEFORE INSERT ON " + table + " EXECUTE FUNCTION no_room()");
    }
    assertThat(one.http.as(key).call("mirror", Map.of()).text())
        .contains("STORAGE", "disk is full")
        .doesNotContain("127.0.0.1");
    clock.advance(Duration.ofSeconds(30));
    assertThat(other.http.get("/health").status()).isEqualTo(503);

    database.update("DROP FUNCTION no_room CASCADE");
    assertThat(other.http.get("/health").status()).isEqualTo(200);
  }

  private int restocked() {
    return one.shop.restocked.get() + other.shop.restocked.get();
  }

  private static String rpc(String fields) {
    return ("{'jsonrpc':'2.0'," + fields + "}").replace('\'', '"');
  }
}
