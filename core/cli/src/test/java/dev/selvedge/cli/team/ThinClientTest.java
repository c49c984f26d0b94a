package dev.selvedge.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Run;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ThinClientTest {
  private static Team team;
  @TempDir Path laptop;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    team = new Team(Environment.isolatedIn(folder)).stocked();
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  @Test
  void signsInWorksThroughTheServerAndSignsOut() throws Exception {
    String url = team.server.address();
    String key = team.key("ada", "reader");
    assertThat(cli("--server", url, "whoami").exit()).isEqualTo(3);
    assertThat(Team.cli(home(), "slv_wrong\n", "auth", "login", url).exit()).isEqualTo(3);
    assertThat(cli("auth", "login", url).exit()).isEqualTo(2);
    assertThat(Team.cli(home(), key, "auth", "login", "http://selvedge.example").err())
        .contains("unencrypted");
    Team.cli(home(), key + "\r\n", "auth", "login", url + "/mcp/").success();
    assertThat(Files.readString(laptop.resolve(".selvedge/config.yaml")))
        .contains(url)
        .doesNotContain(key);

    assertThat(json("whoami").path("name").asString()).isEqualTo("ada");
    assertThat(json("skills", "find", Team.PDF_TASK).at("/candidates/0/source").asString())
        .isEqualTo(Team.SOURCE);
    Path files =
        Path.of(json("skills", "use", Team.SOURCE + "@pdf-forms").path("folder").asString());
    assertThat(files).startsWith(laptop);
    assertThat(files.resolve("assets/logo.png")).hasBinaryContent(Team.LOGO);
    Files.writeString(files.resolve("scripts/fill.sh"), "changed");
    json("skills", "use", Team.SOURCE + "@pdf-forms");
    assertThat(files.resolve("scripts/fill.sh")).isExecutable().content().contains("filled");

    assertThat(json("skills", "scan", files.toString()).has("verdict"))
        .as("a local path is scanned here")
        .isTrue();
    assertThat(json("you", "--print").path("url").asString()).startsWith(url + "/open/");
    assertThat(cli("key", "list").exit()).isEqualTo(3);
    assertThat(cli("--server", "local", "skills", "list").success()).doesNotContain(Team.SOURCE);
    json("auth", "logout");
    assertThat(json("whoami").path("caller").asString()).isEqualTo("owner");
    assertThat(cli("--server", url, "whoami").exit()).isEqualTo(3);
  }

  @Test
  void mcpOnStdioReachesTheServerWithAKeyFromTheEnvironment() throws Exception {
    ProcessBuilder mcp = new Launcher(laptop).command("mcp", "--server", team.server.address());
    mcp.environment().put("SELVEDGE_KEY", team.key("bo", "reader"));
    try (McpClient client = McpClient.spawning(McpClient.Kind.SDK_1, mcp, false)) {
      JsonNode found =
          client
              .call("find_skill", Json.compact(Map.of("query", Team.PDF_TASK)))
              .path("structuredContent");
      JsonNode loaded = client.call("use_skill", "{\"skill\":\"pdf\"}").path("structuredContent");
      assertThat(loaded.path("request_id")).isEqualTo(found.path("request_id"));
      assertThat(Path.of(loaded.path("folder").asString())).startsWith(laptop).isDirectory();
      assertThat(
              client
                  .call("use_skill", "{\"skill\":\"acme/skills@helper\"}")
                  .at("/content/0/text")
                  .asString())
          .contains("withheld")
          .containsOnlyOnce("Carry on");
    }
  }

  /** A stand-in for a proxy answers with these statuses in turn; 0 drops the connection. */
  @ParameterizedTest
  @CsvSource({
    "key list,     429 502 200, 0, 3, keys",
    "key list,     503,         7, 4, tried 4 times",
    "key create x, 429 502,     7, 2, may have been done",
    "key create x, 0,           7, 1, may have been done",
    "key list,     302,         7, 1, redirects are not followed",
    "key list,     4290,        6, 1, Try again in 10m"
  })
  void triesAgainOnlyWhereThatIsSafe(
      String command, String statuses, int exit, int attempts, String said) throws Exception {
    List<String> script = List.of(statuses.split(" "));
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          String step = script.get(Math.min(seen.size(), script.size() - 1));
          seen.add(step);
          exchange.getRequestBody().readAllBytes();
          if (!step.equals("0")) {
            exchange.getResponseHeaders().add("Retry-After", step.equals("4290") ? "600" : "0");
            exchange.sendResponseHeaders(Integer.parseInt(step.substring(0, 3)), 0);
            exchange
                .getResponseBody()
                .write((step.equals("200") ? "{\"keys\":[]}" : "<html>").getBytes(UTF_8));
          }
          exchange.close();
        });
    proxy.start();
    try {
      Run run =
          cli(("--server 127.0.0.1:" + proxy.getAddress().getPort() + " " + command).split(" "));
      assertThat(run.out() + run.err()).contains(said);
      assertThat(run.exit()).isEqualTo(exit);
      assertThat(seen).hasSize(attempts);
    } finally {
      proxy.stop(0);
    }
  }

  private Environment home() {
    return Environment.isolatedIn(laptop);
  }

  private Run cli(String... arguments) {
    return Team.cli(home(), "", arguments);
  }

  private JsonNode json(String... arguments) {
    return Json.parse(cli(arguments).success(), "The output");
  }
}
