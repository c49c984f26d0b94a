package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.testkit.Http;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Walks every route and every tool of the real program, with no key and with each role. */
class WalkTest {
  /** Stated here, not read from the routes, so that opening another takes a change to this test. */
  private static final String OPEN =
      "/health|/sign-in|/open/.*|/oauth/.*|/\\.well-known/oauth-.*|/assets/.*|/api/feedback";

  private static final Set<String> FOR_STRANGERS =
      Set.of(
          "find_skill",
          "use_skill",
          "read_skill_file",
          "show_skill",
          "list_skills",
          "list_skill_copies",
          "list_skill_versions",
          "browse_skills",
          "browse_skill_sources",
          "pack_skill",
          "match_skills",
          "get_skill_versions",
          "report_issue");

  /** Gets as far as validation, which comes after access and before any work. */
  private static final Map<String, ?> UNUSABLE = Map.of("no_such_field", 1);

  @TempDir static Path folder;
  private static Team team;
  private static final Map<Role, Http> callers = new EnumMap<>(Role.class);

  @BeforeAll
  static void start() {
    team = new Team(Environment.isolatedIn(folder));
    for (Role role : Role.values()) {
      callers.put(role, team.http.as(team.key(role.label(), role.label())));
    }
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  @Test
  void everyRoute() {
    assertThat(team.server.endpoints()).hasSizeGreaterThan(40);
    for (Endpoint endpoint : team.server.endpoints()) {
      String path = endpoint.path().replaceAll("\\{[^}]*}", "x");
      Http.Answer stranger = team.http.send(endpoint.method(), path, "");
      assertThat(stranger.status()).as(path).isLessThan(500);
      assertThat(stranger.header("WWW-Authenticate").isEmpty())
          .as(path)
          .isEqualTo(path.matches(OPEN));
      if (path.matches(OPEN)) {
        continue;
      }
      assertThat(stranger.status()).as(path).isEqualTo(401);
      Role needed =
          path.matches("/admin.*|/stats")
              ? Role.ADMIN
              : endpoint.audience().name().equals("OPERATOR") ? Role.OPERATOR : Role.READER;
      callers.forEach(
          (role, caller) -> {
            int status = caller.send(endpoint.method(), path, "").status();
            assertThat(status).as("%s as %s", path, role).isLessThan(500).isNotEqualTo(401);
            assertThat(status == 403).as("%s as %s", path, role).isEqualTo(!role.includes(needed));
          });
    }
  }

  @Test
  void everyToolOverRestAndMcp() {
    for (RegisteredTool listing : team.core.dispatcher().registry().all()) {
      Tool<?, ?> tool = listing.tool();
      assertThat(team.http.call(tool.name(), UNUSABLE).status()).as(tool.name()).isEqualTo(401);
      callers.forEach(
          (role, caller) -> {
            boolean allowed = role.includes(tool.role()) && !tool.is(Tool.Trait.LOCAL_ONLY);
            assertThat(caller.call(tool.name(), UNUSABLE).status() == 403)
                .as("%s as %s", tool.name(), role)
                .isEqualTo(!allowed);
            if (tool.offer().isEmpty() && (!allowed || tool.is(Tool.Trait.NOT_FOR_MODELS))) {
              String request =
                  Json.compact(
                      Map.of(
                          "jsonrpc",
                          "2.0",
                          "id",
                          1,
                          "method",
                          "tools/call",
                          "params",
                          Map.of("name", tool.name(), "arguments", UNUSABLE)));
              assertThat(caller.post("/mcp", request).at("/result/structuredContent/error/code"))
                  .as("%s as %s", tool.name(), role)
                  .isEqualTo("FORBIDDEN");
            }
          });
    }
  }

  @Test
  void anOpenCatalogLetsStrangersSearchAndNoMore(@TempDir Path other) {
    try (Team open =
        new Team(
            Environment.isolatedIn(other)
                .with("SELVEDGE_SERVE_OPEN_CATALOG", "true")
                .with("SELVEDGE_LIMITS_ANONYMOUS_REQUESTS_PER_MINUTE", "5000"))) {
      for (RegisteredTool listing : open.core.dispatcher().registry().all()) {
        String name = listing.tool().name();
        assertThat(open.http.call(name, UNUSABLE).status())
            .as(name)
            .isEqualTo(FOR_STRANGERS.contains(name) ? 400 : 401);
      }
    }
  }

  @Test
  void notEvenAnAdminCanMakeTheServerReadItsOwnFiles() throws Exception {
    Path skill = Files.createDirectories(folder.resolve("private"));
    Files.writeString(
        skill.resolve("SKILL.md"),
        "---\nname: private\ndescription: Not for the team.\n---\nText\n");
    Http admin = callers.get(Role.ADMIN);
    for (String source :
        List.of(
            skill.toString(),
            "./private",
            "~/private",
            "file://" + skill,
            "FILE://" + skill,
            "git+file://" + skill)) {
      assertThat(admin.call("add_skills", Map.of("sources", source)).status())
          .as(source)
          .isIn(400, 403);
    }
    assertThat(admin.call("scan_skill", Map.of("local", skill.toString())).status()).isEqualTo(403);
    assertThat(admin.call("list_skills", Map.of()).text()).doesNotContain("Not for the team");

    var document = admin.get("/openapi.json").success();
    for (RegisteredTool listing : team.core.dispatcher().registry().all()) {
      var operation = document.path("paths").path("/api/v1/" + listing.tool().name());
      assertThat(operation.isMissingNode()).isEqualTo(listing.tool().is(Tool.Trait.LOCAL_ONLY));
      if (listing.tool().input().isRecord()) {
        Field.of(listing.tool().input()).stream()
            .filter(field -> field.has(LocalOnly.class))
            .forEach(
                field ->
                    assertThat(
                            operation
                                .at("/post/requestBody/content/application~1json/schema/properties")
                                .has(field.name()))
                        .isFalse());
      }
    }
  }
}
