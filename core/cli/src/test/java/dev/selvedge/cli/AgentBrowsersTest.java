package dev.selvedge.cli;

import static dev.selvedge.testkit.MockModels.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.MockModels;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One sitting at the terminal UI's browsers. The model and the registry are fakes on loopback. */
class AgentBrowsersTest {
  private static final String LISTED =
      """
      {"server": {"name": "com.example/looms", "version": "1.0", "description": "Weaves to order",
        "remotes": [{"type": "streamable-http", "url": "https://looms.example/mcp"}]}}
      """;

  @TempDir Path folder;
  private final MockModels models = new MockModels();
  private final List<String> askedOfRegistry = new CopyOnWriteArrayList<>();

  @Test
  void aPersonManagesServersAndPluginsAndThenSwitchesProfile() throws Exception {
    Launcher launcher = new Launcher(folder);
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext("/v0.1/servers", this::answer);
    registry.start();
    String origin = "http://127.0.0.1:" + registry.getAddress().getPort();
    AtomicFile.write(
        launcher.home().resolve("config.yaml"),
        """
        model: {default: openai/gpt-5}
        mcp: {registry_url: ORIGIN}
        mcp_servers:
          tracker:
            url: ORIGIN/mcp
            oauth: {authorization_url: ORIGIN/authorize, token_url: ORIGIN/token, client_id: us}
        """
            .replace("ORIGIN", origin));
    Path work = launcher.home().resolve("profiles/work");
    AtomicFile.write(work.resolve("config.yaml"), "model: {default: openai/gpt-5-mini}\n");
    AtomicFile.write(work.resolve("SOUL.md"), "Speak as a weaver.");
    launcher
        .run(
            "plugins",
            "install",
            Checkout.root().resolve("examples/plugins/commit-style").toString())
        .success();

    try (Tmux ui =
        new Tmux(
            folder.resolve("tmux"), program -> withModels(launcher.isolate(program)), "agent")) {
      signsIn(ui, origin);
      assertThat(askedOfRegistry).isEmpty();
      installsAServer(ui, origin);
      assertThat(launcher.home().resolve("config.yaml")).content().contains("${mcp.looms.token}");
      assertThat(launcher.home().resolve("agent/history"))
          .content()
          .contains("/mcp")
          .doesNotContain("warp");
      switchesAPluginOff(ui);
      switchesProfile(ui);
      ui.awaitPrompt();
      assertThat(ui.send("C-d").await("exit ")).contains("exit 0", "--profile work");
    } finally {
      registry.stop(0);
    }
  }

  private static void signsIn(Tmux ui, String origin) throws InterruptedException {
    assertThat(ui.enter("/mcp login tracker --paste").await("Paste that page's address"))
        .contains(origin + "/authorize?");
    ui.send("http://127.0.0.1/callback?state=other", "Enter").await("not from this sign-in");
  }

  private void installsAServer(Tmux ui, String origin) throws InterruptedException {
    ui.enter("/mcp").await(origin + "/mcp");
    assertThat(askedOfRegistry).isEmpty();
    ui.send("B").await("Weaves to order");
    assertThat(ui.send("Enter").await("Allow it?")).contains("Nobody has checked it");
    ui.send("yes", "Enter").await("looms  idle");
    ui.send("looms", "E").await("looms  disabled");
    ui.send("Escape").enter("/mcp-token set looms warp-and-weft").await("mcp.looms.token");
  }

  private static void switchesAPluginOff(Tmux ui) throws InterruptedException {
    ui.enter("/plugins").await("commit-style  available");
    ui.send("Enter").await("commit-style  disabled");
    ui.send("Tab").await("Z  disable");
    ui.send("Escape");
  }

  private void switchesProfile(Tmux ui) throws InterruptedException {
    models.reply(saying("Good morrow."));
    ui.enter("/profiles").await("default  in use");
    ui.send("End", "S").await("Speak as a weaver.");
    ui.send("Enter").await("── openai/gpt-5-mini · profile work");
    ui.enter("hello").await("Good morrow.");
    assertThat(models.lastBody())
        .contains("Speak as a weaver.", "gpt-5-mini")
        .doesNotContain("tracker");
    ui.enter("/log").await("turn: end_turn");
    ui.send("Escape");
  }

  private ProcessBuilder withModels(ProcessBuilder program) {
    program.environment().putAll(models.variables());
    return program;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      askedOfRegistry.add(path);
      byte[] body =
          (path.contains("/versions/") ? LISTED : "{\"servers\": [" + LISTED + "]}")
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
