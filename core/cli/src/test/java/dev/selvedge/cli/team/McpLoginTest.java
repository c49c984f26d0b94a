package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.cli.Wiring;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.ManualClock;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The MCP client signs in to our own server. */
class McpLoginTest {
  private final ManualClock clock = new ManualClock();
  private Team team;
  private Environment user;
  private Core client;
  private String key;

  @BeforeEach
  void start(@TempDir Path folder) {
    team = new Team(Environment.isolatedIn(folder.resolve("server")).withClock(clock));
    key = team.key("ada", "reader");
    user = Environment.isolatedIn(folder.resolve("user"));
    Team.cli(user, "", "mcp", "add", "team", team.server.address() + "/mcp").success();
    client = Core.start(user, Wiring.parts().toArray(NamedToolset[]::new));
  }

  @AfterEach
  void stop() {
    client.close();
    team.close();
  }

  @Test
  void aSignInIsKeptRenewedAndForgotten() {
    assertThat(Team.cli(user, "", "mcp", "test", "team").err())
        .contains("UNAUTHENTICATED", "selvedge mcp login team");
    URI back = approve();
    Http browser = Http.to(Addresses.origin(back));
    assertThat(browser.get("/callback?code=planted&state=guessed").status()).isEqualTo(400);
    assertThat(browser.get(Addresses.pathAndQuery(back)).text()).contains("return to Selvedge");
    assertThat(call("finish_mcp_login", Map.of("name", "team")).orThrow().text())
        .contains("find_skill")
        .doesNotContain("read_file", "\"terminal\"", "web_extract", "mcp_call_tool");

    // Each process in turn meets a lapsed token, and a refresh token works only once.
    clock.advance(Duration.ofHours(9));
    assertThat(Team.cli(user, "", "mcp", "test", "team").success()).contains("find_skill");
    clock.advance(Duration.ofHours(9));
    assertThat(call("test_mcp_server", Map.of("name", "team")).orThrow().text())
        .contains("find_skill");

    Team.cli(user, "", "mcp", "add", "team", team.server.address() + "/api/mcp", "--force")
        .success();
    assertThat(Team.cli(user, "", "mcp", "test", "team").exit())
        .as("a token is for one address")
        .isEqualTo(3);
    Team.cli(user, "", "mcp", "add", "team", team.server.address() + "/mcp", "--force").success();
    Team.cli(user, "", "mcp", "logout", "team").success();
    assertThat(Team.cli(user, "", "mcp", "test", "team").exit()).isEqualTo(3);
  }

  @Test
  void aPastedAddressMustComeFromThisSignInAndItsIssuer() {
    String earlier = approve().toString();
    assertThat(finish(earlier.replaceFirst("iss=[^&]*", "iss=other")).text())
        .contains("did not come from");
    approve();
    assertThat(finish(earlier).text()).contains("not from this sign-in");
    assertThat(finish(approve().toString()).orThrow().text()).contains("find_skill");
  }

  /** Begins a sign-in, fills in its page as a person would, and gives the address to return to. */
  private URI approve() {
    URI page =
        URI.create(
            call("begin_mcp_login", Map.of("name", "team"))
                .orThrow()
                .structured()
                .path("url")
                .asString());
    Map<String, String> form = new HashMap<>(Map.of("key", key));
    Pattern.compile("type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"")
        .matcher(team.http.get(Addresses.pathAndQuery(page)).text())
        .results()
        .forEach(field -> form.put(field.group(1), field.group(2)));
    return URI.create(
        team.http.submit(page.getPath(), form).headers().firstValue("Location").orElseThrow());
  }

  private Result finish(String redirected) {
    return call("finish_mcp_login", Map.of("name", "team", "redirected", redirected));
  }

  private Result call(String tool, Map<String, ?> input) {
    return client.dispatcher().call(Caller.owner(), tool, Json.tree(input));
  }
}
