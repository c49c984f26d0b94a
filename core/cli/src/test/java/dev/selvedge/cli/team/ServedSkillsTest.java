package dev.selvedge.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.PostgresServer;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ServedSkillsTest {
  @TempDir Path folder;

  @Test
  void aHomeMovesToPostgresAndTwoReplicasThenActAsOne() throws Exception {
    String database = PostgresServer.get().newDatabase();
    String key;
    try (Team before = new Team(home("one")).stocked()) {
      key = before.key("ada", "reader");
      before.http.as(key).call("star_skill", Map.of("skill", "builtin@selvedge")).success();
    }
    Team.cli(home("one"), "", "database", "move", database).success();
    try (Team one = new Team(home("one"));
        Team other = new Team(home("other").with("SELVEDGE_DATABASE_URL", database))) {
      String request = Team.searchAndLoad(other.http.as(key), one.http.as(key));
      Map<String, ?> rating = Map.of("request_id", request, "outcome", "helped");
      assertThat(other.http.as(one.key("bo", "reader")).call("rate_skill", rating).status())
          .isEqualTo(403);
      other.http.as(key).call("rate_skill", rating).success();
      assertThat(one.http.as(key).call("rate_skill", rating).status()).isEqualTo(409);
      assertThat(other.http.as(key).call("list_starred", Map.of()).at("/skills/0/skill"))
          .isEqualTo("selvedge");

      one.owner("deny_skills", Map.of("pattern", Team.SOURCE));
      assertThat(other.http.as(key).call("find_skill", Map.of("query", Team.PDF_TASK)).text())
          .contains("\"candidates\":[]", "the operator denies " + Team.SOURCE);
      one.owner("revoke_skill_policy", Map.of("entry", Team.SOURCE));
      assertThat(other.http.as(key).call("find_skill", Map.of("query", Team.PDF_TASK)).text())
          .contains(Team.SOURCE);

      one.owner("backup", Map.of("file", folder.resolve("backup.zip").toString()));
    }
    Team.cli(home("restored"), "", "restore", folder.resolve("backup.zip").toString()).success();
    try (Team restored = new Team(home("restored"))) {
      Team.searchAndLoad(restored.http.as(key), restored.http.as(key));
      assertThat(restored.http.as(key).call("my_activity", Map.of()).at("/totals/helped"))
          .isEqualTo("1");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCommandTheRouteAndTheDigestGiveTheSameFigures(boolean postgres) throws Exception {
    ManualClock clock = new ManualClock();
    List<String> posted = new CopyOnWriteArrayList<>();
    HttpServer chat = fake("ok", posted);
    Environment home =
        home("home")
            .withClock(clock)
            .with("SELVEDGE_DATABASE_URL", postgres ? PostgresServer.get().newDatabase() : "")
            .with("SELVEDGE_SECRET_DIGEST_WEBHOOK", addressOf(chat));
    try (Team team = new Team(home).stocked()) {
      Http ada = team.http.as(team.key("ada", "admin"));
      Http bo = team.http.as(team.key("bo", "reader"));
      Http monitor =
          team.http.as(
              team.owner("create_key", Map.of("name", "monitor", "internal", true))
                  .path("key")
                  .asString());
      Team.searchAndLoad(bo, bo);
      clock.advance(Duration.ofDays(7));
      ada.call(
              "rate_skill", Map.of("request_id", Team.searchAndLoad(ada, ada), "outcome", "helped"))
          .success();
      clock.advance(Duration.ofDays(1));
      bo.call("rate_skill", Map.of("request_id", Team.searchAndLoad(bo, bo), "outcome", "hurt"))
          .success();
      ada.call("find_skill", Map.of("query", "thanks, that is all")).success();
      bo.call("find_skill", Map.of("query", "Thanks, that is all")).success();
      Team.searchAndLoad(monitor, monitor);
      ada.get("/?q=pdf");
      team.http.post("/api/feedback", "{\"kind\":\"idea\",\"message\":\"More skills\"}").success();

      JsonNode stats = ada.get("/stats").success();
      assertThat(Json.compact(stats.path("funnel")))
          .isEqualTo("{\"searched\":4,\"offered\":2,\"loaded\":2,\"rated\":2,\"helped\":1}");
      assertThat(
              List.of(
                  "/helped_rate",
                  "/active_callers",
                  "/returning_callers",
                  "/reports",
                  "/daily/6/searches",
                  "/unanswered/0/callers",
                  "/top_skills/0/helped"))
          .map(pointer -> stats.at(pointer).asString())
          .containsExactly("0.5", "2", "1", "1", "3", "2", "1");
      assertThat(ada.get("/stats?internal=1&days=30").at("/searches")).isEqualTo("6");
      assertThat(Json.parse(Team.cli(home, "", "stats").success(), "The output")).isEqualTo(stats);
      String digest = team.owner("send_digest", Map.of()).path("text").asString();
      assertThat(Team.cli(home, "", "stats", "-o", "text").success()).startsWith(digest);
      assertThat(posted)
          .singleElement()
          .asString()
          .contains("4 searched")
          .doesNotContain("that is all");
    } finally {
      chat.stop(0);
    }
  }

  @Test
  void pastItsRankingAllowanceASearchDegradesAndStillAnswers() throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer reranker =
        fake(
            "{\"results\":[{\"index\":1,\"relevance_score\":0.9},{\"index\":0,\"relevance_score\":0.1}]}",
            asked);
    try (Team team =
        new Team(
            home("home")
                .with("SELVEDGE_SKILLS_RERANK_URL", addressOf(reranker))
                .with("SELVEDGE_SKILLS_RERANK_TIMEOUT_MS", "60000")
                .with("SELVEDGE_LIMITS_RERANKED_SEARCHES_PER_DAY", "1")
                .withClock(new ManualClock()))) {
      Http ada = team.http.as(team.key("ada", "reader"));
      Map<String, ?> task =
          Map.of("query", "write an agent skill and review the skill before trusting it");
      assertThat(ada.call("find_skill", task).at("/degraded")).isEqualTo("false");
      JsonNode late = ada.call("find_skill", task).success();
      assertThat(late.at("/notices/0").asString()).contains("allowance");
      assertThat(late.path("candidates")).isNotEmpty();
      assertThat(asked).hasSize(1);
    } finally {
      reranker.stop(0);
    }
  }

  @Test
  void theNpmSkillsProgramSearchesAndInstalls() throws Exception {
    try (Team team = new Team(home("home").with("SELVEDGE_SERVE_OPEN_CATALOG", "true")).stocked()) {
      String origin = team.server.address();
      String address = origin + "/s/acme/skills@pdf-forms";
      assertThat(npm(origin, "one", "find", Team.PDF_TASK).success()).contains(address);
      npm(origin, "one", "add", address, "-a", "claude-code", "-y", "--copy").success();
      assertThat(folder.resolve("one/.claude/skills/pdf-forms/assets/logo.png"))
          .hasBinaryContent(Team.LOGO);
      npm(
              origin,
              "two",
              "add",
              origin,
              "--skill",
              "write-a-skill",
              "-a",
              "claude-code",
              "-y",
              "--copy")
          .success();
      assertThat(folder.resolve("two/.claude/skills/write-a-skill/SKILL.md")).exists();
      assertThat(team.http.get("/s/acme/skills/.well-known/agent-skills/index.json").text())
          .contains("pdf-forms")
          .doesNotContain("helper");
      assertThat(team.http.get("/api/archive?source=acme/skills&skill=helper").status())
          .isEqualTo(403);
    }
  }

  private Run npm(String origin, String project, String... arguments) throws IOException {
    ProcessBuilder skills =
        new Launcher(Files.createDirectories(folder.resolve(project)))
            .isolate(Node.recentScript("node_modules/skills/bin/cli.mjs", arguments));
    skills
        .environment()
        .putAll(
            Map.of(
                "DISABLE_TELEMETRY",
                "1",
                "DO_NOT_TRACK",
                "1",
                "NO_COLOR",
                "1",
                "SKILLS_API_URL",
                origin));
    return Run.of(skills, "");
  }

  private Environment home(String name) {
    return Environment.isolatedIn(folder.resolve(name));
  }

  private static HttpServer fake(String answer, List<String> received) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(answer.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server;
  }

  private static String addressOf(HttpServer server) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }
}
