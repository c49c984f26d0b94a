package dev.selvedge.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The client against a server on the official TypeScript SDK. */
class McpClientTest {
  private static final String TOKEN = "open-sesame";

  private final List<String> questions = new ArrayList<>();
  private Path home;
  private Core core;
  private List<String> program;
  private String connection = "talk";
  private Progress progress = Progress.NONE;
  private UserPrompter person = UserPrompter.ABSENT;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    home = folder.toRealPath();
    program = Node.script("tool-server.mjs").command();
    Environment environment =
        Environment.isolatedIn(home)
            .with("OPENAI_API_KEY", "provider-key")
            .with("ODD_NAME", "odd")
            .with("SAMPLE_TOKEN", TOKEN);
    core =
        Core.start(
            new Environment(
                environment.variables(),
                Files.createDirectory(home.resolve("project")),
                environment.clock()),
            new NamedToolset(McpClientToolset.NAME, McpClientToolset::new));
  }

  @AfterEach
  void stop() {
    if (core != null) {
      core.close();
    }
  }

  @Test
  void aProgramIsListedCalledAndGivenNoKeyOfOurs() throws Exception {
    owner(
        "add_mcp_server",
        Map.of(
            "name",
            "sample",
            "target",
            program,
            "env",
            Map.of("INK_TOKEN", "blue-black", "SHADE", "dark")));
    assertThat(core.home().settingsFile())
        .content()
        .contains("${mcp.sample.INK_TOKEN}")
        .doesNotContain("blue-black");
    assertThat(state("sample")).isEqualTo("idle");
    assertThat(model("mcp_list_tools", Map.of()).text())
        .contains(
            "## sample: 9 tools",
            "Count carefully.",
            "- add: Adds two",
            "\"required\":[\"a\",\"b\"]");
    assertThat(model("mcp_list_tools", Map.of("query", "numbers")).text()).contains("1 tool");
    assertThat(
            call("sample", "add", Map.of("a", 1, "b", 2))
                .structured()
                .at("/structured/sum")
                .asInt())
        .isEqualTo(3);
    assertThat(call("sample", "add", "{\"a\":2,\"b\":2}").text()).isEqualTo("4");
    assertThat(failure(call("sample", "add", Map.of("a", "x")))).contains("add failed");
    assertThat(failure(call("sample", "ad", Map.of()))).contains("Did you mean 'add'");
    assertThat(text("sample", "picture")).isEqualTo("[Not shown: image image/png]");
    assertThat(text("sample", "surroundings"))
        .contains("\"SHADE\":\"dark\"", "\"INK_TOKEN\":\"[redacted]\"", "\"cwd\":\"" + home + "\"")
        .doesNotContain("OPENAI", "ODD_NAME", "SAMPLE_TOKEN");

    assertThat(failure(call("sample", "crash", Map.of())))
        .contains("code 3", "out of ink")
        .doesNotContain("blue-black");
    assertThat(state("sample")).isEqualTo("failed");
    long grandchild = Long.parseLong(text("sample", "spawn"));
    assertThat(state("sample")).isEqualTo("connected");
    assertThat(isRunning(grandchild)).isTrue();

    assertThat(owner("remove_mcp_server", Map.of("name", "sample")).path("servers")).isEmpty();
    assertThat(core.secrets().find("mcp.sample.INK_TOKEN")).isEmpty();
    Servers.eventually(() -> isRunning(grandchild), running -> !running);
  }

  @Test
  void theDoctorNamesTheStepAtWhichEachServerFails() throws IOException {
    settings(
        """
        good: {command: %1$s}
        filtered: {command: %1$s, tools: {include: [nothing]}}
        absent: {command: no-such-program}
        quitter: {command: sh, args: [-c, "echo no licence $KEY >&2; exit 9"], env: {KEY: "${SAMPLE_TOKEN}"}}
        down: {url: "http://127.0.0.1:%2$d/mcp", bearer_token: "${NOT_SET}"}
        typo: {comand: x}
        """
            .formatted(Json.compact(program), Servers.freePort()));
    JsonNode steps = owner("diagnose_mcp_server", Map.of()).path("steps");
    assertThat(steps.valueStream().filter(step -> step.path("outcome").asString().equals("failed")))
        .map(step -> step.path("server").asString() + " " + step.path("step").asString())
        .containsExactly(
            "absent program",
            "down variables",
            "down address",
            "filtered tools",
            "quitter handshake",
            "typo settings");
    assertThat(steps.toString()).contains("9 tools", "no licence", "NOT_SET").doesNotContain(TOKEN);
  }

  @Test
  void deadServersStopNothing() throws IOException {
    settings(
        """
        good: {command: %s, tools: {include: ["a*", wipe], exclude: [wipe], prompts: true}, autoApprove: []}
        absent: {command: no-such-program}
        silent: {command: sleep, args: [600], connect_timeout: 1}
        quitter: {command: sh, args: [-c, "echo no licence >&2; exit 9"]}
        greedy: {command: sh, env: {KEY: "${OPENAI_API_KEY}"}}
        unset: {url: "http://127.0.0.1:%d/mcp", bearer_token: "${NOT_SET}"}
        typo: {comand: x}
        resting: {command: sh, enabled: no}
        """
            .formatted(Json.compact(program), Servers.freePort()));
    assertThat(model("mcp_list_tools", Map.of("server", "good")).text()).contains("1 tool");
    assertThat(model("mcp_list_tools", Map.of()).orThrow().text())
        .contains(
            "- add:",
            "no program 'no-such-program'",
            "connect_timeout",
            "code 9, saying: no licence",
            "reaches no child process",
            "NOT_SET is not set",
            "Did you mean 'command'")
        .doesNotContain("resting");
    assertThat(failure(call("good", "wipe", Map.of()))).contains("offers no tool");
    assertThat(failure(call("resting", "add", Map.of()))).contains("disabled");
    assertThat(Stream.of("good", "absent", "typo", "resting").map(this::state))
        .containsExactly("connected", "failed", "invalid", "disabled");
  }

  @Test
  void anAttachedServerBelongsToOneConversationAndAsksBeforeDestroying() {
    owner(
        "attach_mcp_servers",
        Map.of(
            "servers",
            Map.of("editor", Map.of("command", program, "env", Map.of("AS_IS", "${HOME}")))));
    AgentHook hook =
        core.dispatcher().registry().toolsets().get(McpClientToolset.NAME).hooks().getFirst();
    AgentHook.Scene scene = new AgentHook.Scene("talk", "some/model", "acp");
    assertThat(hook.prompt(scene)).contains("editor");
    connection = "other";
    assertThat(failure(call("editor", "counts", Map.of()))).contains("no MCP server");
    connection = "talk/1";
    assertThat(text("editor", "surroundings")).contains("${HOME}", home + "/project");

    assertThat(failure(call("editor", "wipe", Map.of()))).contains("consent");
    personSays(false);
    failure(call("editor", "wipe", Map.of()));
    personSays(true);
    assertThat(text("editor", "wipe")).isEqualTo("1");
    assertThat(questions)
        .hasSize(2)
        .allMatch(question -> question.contains("wipe of the MCP server editor"));

    cancelsAWait("editor");
    hook.on(scene, new AgentEvent.SessionFinalize());
    assertThat(hook.prompt(scene)).isEmpty();
  }

  @Test
  void bothKindsOfHttpCarryATokenAndOutliveALostSession() throws IOException {
    ProcessBuilder command =
        Node.script("tool-server.mjs", "http").redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("TOKEN", TOKEN);
    Process server = command.start();
    try {
      settings(
          """
          bearer: {url: "ORIGIN/mcp", bearer_token: "${SAMPLE_TOKEN}"}
          older: {url: "ORIGIN/sse", bearer_token_env: SAMPLE_TOKEN}
          header: {type: http, url: "ORIGIN/mcp", headers: {Authorization: "Bearer ${env:SAMPLE_TOKEN}"}}
          machine: {url: "ORIGIN/mcp", oauth: {token_url: "ORIGIN/token", client_id: robot, client_secret: wind-me-up, auth_method: client_secret_basic}}
          stranger: {url: "ORIGIN/mcp", oauth: {token_url: "ORIGIN/token", client_id: robot, client_secret: not-at-all}}
          wrong: {url: "ORIGIN/mcp", bearer_token: not-the-one}
          bare: {url: "ORIGIN/mcp"}
          astray: {url: "ORIGIN/else", bearer_token_env: SAMPLE_TOKEN}
          """
              .replace("ORIGIN", "http://127.0.0.1:" + server.inputReader(UTF_8).readLine()));
      for (String name : List.of("bearer", "older", "header", "machine")) {
        assertThat(call(name, "add", Map.of("a", 20, "b", 22)).text()).as(name).isEqualTo("42");
      }
      assertThat(text("bearer", "surroundings")).contains("\"TOKEN\"").doesNotContain(TOKEN);
      assertThat(failure(call("stranger", "add", Map.of()))).contains("invalid_client");
      assertThat(failure(call("wrong", "add", Map.of()))).contains("refuses the token");
      assertThat(failure(call("bare", "add", Map.of()))).contains("selvedge mcp login bare");
      assertThat(failure(call("astray", "add", Map.of()))).contains("404");

      owner("set_mcp_token", Map.of("name", "wrong", "token", "Bearer " + TOKEN + "\n"));
      assertThat(core.home().settingsFile()).content().doesNotContain(TOKEN, "not-the-one");
      owner("disable_mcp_server", Map.of("name", "wrong"));
      assertThat(failure(call("wrong", "add", Map.of()))).contains("mcp enable wrong");
      owner("enable_mcp_server", Map.of("name", "wrong"));
      assertThat(call("wrong", "add", Map.of("a", 1, "b", 2)).text()).isEqualTo("3");

      assertThat(text("bearer", "forget")).isEqualTo("forgotten");
      cancelsAWait("bearer");

      server.destroyForcibly().onExit().join();
      assertThat(failure(call("header", "add", Map.of()))).contains("The MCP server header");
    } finally {
      server.destroyForcibly();
    }
  }

  @Test
  void aServerWithoutAHandshakeIsReachedAsAProgramAndOverHttp() throws IOException {
    ProcessBuilder command =
        Node.script("modern-server.mjs", "http").redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("TOKEN", TOKEN);
    Process server = command.start();
    try {
      settings(
          """
          program: {command: %s}
          hosted: {url: "ORIGIN/mcp", bearer_token_env: SAMPLE_TOKEN}
          bare: {url: "ORIGIN/mcp"}
          """
              .formatted(Json.compact(Node.script("modern-server.mjs").command()))
              .replace("ORIGIN", "http://127.0.0.1:" + server.inputReader(UTF_8).readLine()));
      for (String name : List.of("program", "hosted")) {
        assertThat(owner("test_mcp_server", Map.of("name", name)).toString())
            .contains("\"protocol\":\"2026-07-28\"", "modern 2.0");
        assertThat(model("mcp_list_tools", Map.of("server", name)).text())
            .contains("Greet warmly.", "- greet");
        assertThat(call(name, "greet", Map.of("who", " 世界")).text()).isEqualTo("Hello,  世界");
        assertThat(text(name, "later")).isEqualTo("second round");
        cancelsAWait(name);
      }
      assertThat(failure(call("bare", "greet", Map.of()))).contains("selvedge mcp login bare");
    } finally {
      server.destroyForcibly();
    }
  }

  private void cancelsAWait(String server) {
    Caller caller = caller(Surface.AGENT);
    Supplier<String> counts =
        () ->
            core.dispatcher()
                .call(
                    caller,
                    "mcp_call_tool",
                    Json.tree(Map.of("server", server, "tool_name", "counts")))
                .text();
    progress =
        new Progress() {
          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public boolean isCancelled() {
            return counts.get().contains("\"waiting\":1");
          }
        };
    assertThat(failure(call(server, "wait", Map.of()))).contains("cancelled");
    progress = Progress.NONE;
    try {
      Servers.eventually(counts, said -> said.contains("\"cancelled\":1"));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** A killed process that nobody has reaped has no command. */
  private static boolean isRunning(long id) {
    return ProcessHandle.of(id).flatMap(process -> process.info().command()).isPresent();
  }

  private void personSays(boolean yes) {
    person =
        new UserPrompter() {
          @Override
          public boolean canBeAsked() {
            return true;
          }

          @Override
          public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
            questions.add(message);
            return Optional.of(Json.object().put("confirm", yes));
          }
        };
  }

  private void settings(String servers) {
    AtomicFile.write(core.home().settingsFile(), "mcp_servers:\n" + servers.indent(2));
  }

  private String state(String name) {
    return owner("list_mcp_servers", Map.of())
        .path("servers")
        .valueStream()
        .filter(server -> server.path("name").asString().equals(name))
        .findFirst()
        .orElseThrow()
        .path("state")
        .asString();
  }

  private static String failure(Result result) {
    assertThat(result).as(result.text()).isInstanceOf(Result.Failure.class);
    return result.text();
  }

  private String text(String server, String tool) {
    return call(server, tool, Map.of()).orThrow().text();
  }

  private Result call(String server, String tool, Object arguments) {
    return model(
        "mcp_call_tool", Map.of("server", server, "tool_name", tool, "arguments", arguments));
  }

  private Result model(String tool, Map<String, ?> input) {
    return core.dispatcher().call(caller(Surface.AGENT), tool, Json.tree(input), progress, person);
  }

  private JsonNode owner(String tool, Map<String, ?> input) {
    return core.dispatcher()
        .call(caller(Surface.CLI), tool, Json.tree(input))
        .orThrow()
        .structured();
  }

  private Caller caller(Surface surface) {
    return new Caller(
        Caller.OWNER,
        surface.isModel() ? Role.OPERATOR : Role.ADMIN,
        surface,
        connection,
        true,
        false,
        List.of());
  }
}
