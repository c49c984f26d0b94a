package dev.selvedge.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.plugins.hub.Hubs;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.ManualClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Against a loopback server that plays an index, and GitHub's tree and raw addresses. */
class HubTest {
  @TempDir Path folder;
  private final Map<String, byte[]> pages = new ConcurrentHashMap<>();
  private final List<String> asked = Collections.synchronizedList(new ArrayList<>());
  private final ManualClock clock = new ManualClock();
  private HttpServer server;
  private String url;
  private TestHome home;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          asked.add(exchange.getRequestURI().getPath());
          byte[] page = pages.get(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(page == null ? 503 : 200, 0);
          exchange.getResponseBody().write(page == null ? new byte[0] : page);
          exchange.close();
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    home =
        new TestHome(
            folder,
            clock,
            "SELVEDGE_PLUGINS_GITHUB_URL",
            "file://" + folder.resolve("github"),
            "SELVEDGE_PLUGINS_GITHUB_API_URL",
            url,
            "SELVEDGE_PLUGINS_GITHUB_RAW_URL",
            url,
            "SELVEDGE_PLUGINS_HUB",
            "{sources: [{name: team, url: '" + url + "/index.json', trust_override: trusted}]}");
  }

  @AfterEach
  void stop() {
    home.close();
    server.stop(0);
  }

  private void index(String address, String checksum) {
    pages.put(
        "/index.json",
        """
        {"version": "1", "plugins": [{"name": "tea", "description": "Brews leaves.", "install_url": "%s", "checksum": "%s"}, {"name": "no-address"}]}
        """
            .formatted(address, checksum)
            .getBytes(UTF_8));
  }

  @Test
  void anIndexIsCachedAndAStaleOneServesWhenItsHubFails() {
    index(url + "/tea.zip", "");
    assertThat(home.call("search_plugins", "query", "LEAVES").at("/plugins/0/install").asString())
        .isEqualTo("hub:team/tea");
    asked.clear();
    assertThat(home.call("search_plugins", "query", "coffee", "source", "team").path("plugins"))
        .isEmpty();
    assertThat(asked).isEmpty();
    clock.advance(Duration.ofMinutes(16));
    pages.put("/index.json", "<html>Sign in".getBytes(UTF_8));
    JsonNode stale = home.call("browse_plugins", "source", "team");
    assertThat(stale.path("plugins")).hasSize(1);
    assertThat(stale.at("/hubs/0/stale").asBoolean()).isTrue();
    assertThat(home.attempt("browse_plugins", "source", "edgecrab").orThrow().shortfall())
        .isPresent();
  }

  @Test
  void anIndexsChecksumAndTrustApply() throws IOException {
    String skill = TestHome.skill("tea", InstallTest.GRAVE);
    pages.put("/tea.zip", InstallTest.zip("SKILL.md", skill));
    index("file://" + folder, "");
    assertThat(home.failure("install_plugin", "source", "hub:team/tea")).contains("not followed");
    index(url + "/tea.zip", "sha256:00");
    home.call("refresh_plugin_hubs");
    assertThat(home.failure("install_plugin", "source", "hub:team/tea", "force", true))
        .contains("the hub gives sha256:00");
    index(
        url + "/tea.zip",
        "sha256:" + Sha256.of(("SKILL.md\0" + skill + "\u00ff").getBytes(ISO_8859_1)));
    home.call("refresh_plugin_hubs");
    assertThat(home.failure("install_plugin", "source", "hub:team/tea"))
        .contains("--force lets it in");
    assertThat(home.failure("install_plugin", "source", url + "/tea.zip", "force", true))
        .contains("only for a trusted hub");
    assertThat(
            home.call("install_plugin", "source", "hub:team/tea", "force", true)
                .path("trust")
                .asString())
        .isEqualTo("trusted");
    assertThatThrownBy(() -> Hubs.secure("http://127.0.0.1.example/tea.zip"))
        .hasMessageContaining("Use https");
  }

  @Test
  void theHermesRepositoryIsADefaultHubAndOfficialOnlyOnItsOwnBranch() throws IOException {
    GitRepository repository =
        new GitRepository(folder.resolve("github/NousResearch/hermes-agent"));
    ObjectNode tree = Json.object();
    Map.of(
            "plugins/memory/recall/plugin.yaml",
            "name: recall\nversion: 2.0.0\ndescription: Remembers.",
            "plugins/memory/recall/__init__.py",
            "def register(ctx): pass",
            "plugins/memory/__init__.py",
            "",
            "skills/other/SKILL.md",
            TestHome.skill("other", "x"))
        .forEach(
            (path, text) -> {
              AtomicFile.write(repository.folder().resolve(path), text);
              pages.put("/NousResearch/hermes-agent/main/" + path, text.getBytes(UTF_8));
              tree.withArrayProperty("tree")
                  .addObject()
                  .put("path", path)
                  .put("type", "blob")
                  .put("sha", Sha256.of(text));
            });
    String commit = repository.commit();
    pages.put(
        "/repos/NousResearch/hermes-agent/git/trees/main", Json.compact(tree).getBytes(UTF_8));
    assertThat(home.call("browse_plugins", "source", "hermes-plugins").path("plugins"))
        .singleElement()
        .asString()
        .contains("hub:hermes/recall", "2.0.0", "Remembers.");
    asked.clear();
    home.call("refresh_plugin_hubs", "source", "hermes");
    assertThat(asked).hasSize(1);
    assertThat(home.install("hub:hermes/recall").path("trust").asString()).isEqualTo("official");
    assertThat(
            home.install("github:NousResearch/hermes-agent/plugins/memory/recall@" + commit)
                .path("trust")
                .asString())
        .isEqualTo("unverified");
  }
}
