package dev.selvedge.skills.discover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.TestHome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The directory is a fake on loopback that answers as the `skills` client expects. */
class DiscoverSkillsTest {
  @TempDir Path folder;
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile String reply =
      """
      {"skills": [{"id": "a/b/c", "name": "ansible-roles", "source": "acme/ops", "installs": 12},
                  {"id": "x", "name": "evil", "source": "a/b; rm -rf ~", "installs": 99}]}
      """;
  private HttpServer directory;
  private TestHome home;

  @BeforeEach
  void start() throws IOException {
    directory = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    directory.createContext(
        "/api/search",
        exchange -> {
          try (exchange) {
            asked.add(exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
          }
        });
    directory.start();
    home = new TestHome(folder);
    home.call(
        "set_setting",
        "key",
        "skills.directory_url",
        "value",
        "http://127.0.0.1:" + directory.getAddress().getPort());
  }

  @AfterEach
  void stop() {
    home.close();
    directory.stop(0);
  }

  @Test
  void aPersonGetsKnownSourcesAndTheDirectorysSafeEntries() {
    JsonNode found = home.call("discover_skills", "query", "ansible for ada@example.org");

    assertThat(found.at("/known/0/subject").asString()).isEqualTo("ansible");
    assertThat(found.path("listed").findValuesAsString("source")).containsExactly("acme/ops");
    assertThat(asked).containsExactly("q=ansible+for+[email]&limit=10");
  }

  @Test
  void neitherAModelNorASearchAsksTheDirectory() {
    Caller model = Caller.localModel(Surface.MCP, Role.ADMIN, true, List.of());

    assertThat(home.attempt(model, "discover_skills", "query", "ansible"))
        .isInstanceOf(Result.Failure.class);
    home.call("find_skill", "query", "write an Ansible playbook");
    assertThat(asked).isEmpty();
  }

  @Test
  void aDirectoryThatFailsIsNamedAndNeverTakenForAnEmptyOne() {
    reply = "<html>";

    assertThat(home.call("discover_skills", "query", "ansible").path("failure").asString())
        .contains("directory");
    assertThat(home.attempt(Caller.owner(), "discover_skills", "query", "zorblax"))
        .isInstanceOf(Result.Failure.class);
  }
}
