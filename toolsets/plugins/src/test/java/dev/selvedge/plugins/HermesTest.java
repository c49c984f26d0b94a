package dev.selvedge.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolReply;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Reaction;
import dev.selvedge.api.agent.AgentHook.Remark;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class HermesTest {
  @TempDir Path folder;

  @Test
  void allTenHooksReachOneLivingProcess() {
    try (TestHome home = new TestHome(folder)) {
      home.install(
          home.hermes(
              "spy",
              """
              import json
              from selvedge_context import HOOKS
              seen = {}
              def register(ctx):
                  print("noise")
                  for hook in HOOKS:
                      ctx.register_hook(hook, lambda hook=hook, **given: seen.update({hook: given}))
                  ctx.register_hook("pre_llm_call", lambda user_message: {"context": user_message.upper()})
                  ctx.register_hook("pre_llm_call", lambda: "more")
                  ctx.register_hook("pre_tool_call", lambda tool_name, **_: tool_name == "rm" and {"action": "block", "message": "No."})
                  ctx.register_hook("pre_tool_call", lambda tool_name, **_: tool_name == "dd" and 1 / 0)
                  ctx.register_hook("on_session_reset", lambda: 1 / 0)
                  ctx.register_hook("subagent_stop", print)
                  ctx.register_context_engine(None)
                  async def report(args):
                      return seen
                  ctx.register_tool("seen", {}, report)
                  ctx.register_tool("hidden", schema={}, handler=report, check_fn=lambda: False)
                  ctx.register_tool("version", schema={}, handler=report)
              """));
      assertThat(home.offered()).containsExactly("seen");
      assertThat(home.call("get_plugin", "name", "spy").path("notes").toString())
          .contains("subagent_stop", "register_context_engine", "'hidden'", "'version'");
      Function<AgentEvent, Reaction> on = moment -> home.hook().on(TestHome.SCENE, moment);
      Supplier<List<Remark>> history = () -> List.of(new Remark("user", "hi"));
      AgentEvent.Request request =
          new AgentEvent.Request("openai", "http://localhost", "chat", 1, 2, 3);
      assertThat(on.apply(new AgentEvent.BeforeTurn("hi", history, true)).context())
          .isEqualTo("HI\n\nmore");
      assertThat(on.apply(new AgentEvent.BeforeTool("1", "ls", Json.object())).veto()).isNull();
      assertThat(on.apply(new AgentEvent.BeforeTool("2", "rm", Json.object())).veto())
          .endsWith("No.");
      assertThat(on.apply(new AgentEvent.BeforeTool("3", "dd", Json.object())).veto())
          .contains("failed on this one");
      assertThat(on.apply(new AgentEvent.SessionReset()).notices())
          .singleElement()
          .asString()
          .contains("ZeroDivisionError", "line 12");
      Stream.of(
              new AgentEvent.SessionStart(),
              new AgentEvent.BeforeRequest(request, 4, 5, 6),
              new AgentEvent.AfterRequest(request, Duration.ofMillis(1500), "stop", 7, 8, 9, 0),
              new AgentEvent.AfterTool("1", "ls", Json.object(), "out", Duration.ZERO),
              new AgentEvent.AfterTurn("hi", "hello", history),
              new AgentEvent.TurnEnd(true, false),
              new AgentEvent.SessionFinalize())
          .forEach(moment -> assertThat(on.apply(moment)).isEqualTo(Reaction.NONE));
      JsonNode seen = home.call("seen").path("json");
      assertThat(seen).hasSize(10);
      assertThat(seen.path("post_llm_call").toString())
          .contains("\"user_message\":\"hi\"", "some/model", "\"role\":\"user\"");
      assertThat(seen.at("/post_api_request/api_duration").asDouble()).isEqualTo(1.5);
    }
  }

  @Test
  void anAsyncToolDispatchesAnother() {
    try (TestHome home = new TestHome(folder)) {
      home.install(
          home.hermes(
              "nested",
              """
              def register(ctx):
                  async def inner(args):
                      return "weft"
                  async def outer(args):
                      return "warp and " + ctx.dispatch_tool("inner", {})
                  ctx.register_tool("inner", {}, inner)
                  ctx.register_tool("outer", {}, outer)
              """));
      assertThat(home.call("outer").path("text").asString()).isEqualTo("warp and weft");
    }
  }

  @Test
  void theContextInjectsDispatchesAndOffersSkills() {
    try (TestHome home = new TestHome(folder)) {
      home.write("helper", "skills/tea/SKILL.md", "Warm the pot.");
      home.install(
          home.hermes(
              "helper",
              """
              def register(ctx):
                  ctx.register_tool("nudge", schema={}, handler=lambda args: ctx.inject_message("Look again."))
                  ctx.register_command("find", lambda words: ctx.dispatch_tool("session_search", {"query": words, "limit": 1}))
                  ctx.register_skill("tea", "skills/tea", "Making tea.")
              """));
      AgentHook hook = home.hook();
      Scene other = new Scene("s2", "m", "slack");
      assertThat(hook.prompt(TestHome.SCENE) + hook.prompt(other)).contains("helper:tea");
      assertThat(home.call("plugin_skill", "name", "helper:tea").path("text").asString())
          .isEqualTo("Warm the pot.");
      assertThat(home.call("nudge").path("text").asString()).isEqualTo("false");
      assertThat(home.as(TestHome.model(TestHome.SCENE), "nudge").text()).isEqualTo("true");
      assertThat(hook.takeRemarks(other)).isEmpty();
      assertThat(hook.takeRemarks(TestHome.SCENE))
          .containsExactly(new Remark("user", "Look again."));
      assertThat(hook.takeRemarks(TestHome.SCENE)).isEmpty();
      assertThat(
              hook.command(
                  TestHome.SCENE,
                  "find",
                  "tea",
                  (tool, given) -> ToolReply.of(tool + given.path("query"))))
          .hasValue("session_search\"tea\"");
    }
  }

  @Test
  void aMemoryProviderRunsOnTheStandInsForHermes() {
    try (TestHome home = new TestHome(folder)) {
      home.write("", "pack_utils.py", "GREETING = 'ready'");
      home.write(
          "recall",
          "store.py",
          "FACTS = []",
          "cli.py",
          """
          from plugins.memory.recall.store import FACTS
          def register_cli(parser):
              parser.add_argument("word")
              parser.set_defaults(func=lambda args: print(args.word, len(FACTS)))
          """);
      home.install(
          home.hermes(
              "recall",
              """
              import importlib.util, os
              from agent.memory_provider import MemoryProvider
              from hermes_cli.config import cfg_get, load_config_readonly
              from hermes_cli.profiles import _get_default_hermes_home, list_profiles
              from hermes_constants import get_hermes_home
              from tools.registry import tool_error
              from .store import FACTS
              beside = importlib.util.spec_from_file_location("u", os.path.join(os.path.dirname(os.path.dirname(__file__)), "pack_utils.py"))
              shared = importlib.util.module_from_spec(beside)
              beside.loader.exec_module(shared)
              class Recall(MemoryProvider):
                  def initialize(self, session_id, **given): self.home = given["hermes_home"]
                  def get_tool_schemas(self): return [{"name": "recall"}]
                  def handle_tool_call(self, name, args, **_): return tool_error(self.home)
                  def system_prompt_block(self): return cfg_get(load_config_readonly(), "a", default=shared.GREETING)
                  def sync_turn(self, user, assistant): FACTS.append(assistant)
                  def prefetch(self, query, *, session_id=""): return " ".join(FACTS)
                  def on_session_end(self, messages): (get_hermes_home() / "ended").write_text(messages[0]["content"])
              def register(ctx): ctx.register_memory_provider(Recall())
              """));
      AgentHook hook = home.hook();
      assertThat(home.failure("recall")).contains(".data/recall");
      assertThat(hook.prompt(TestHome.SCENE)).endsWith("ready");
      hook.on(
          TestHome.SCENE,
          new AgentEvent.AfterTurn("q", "tea", () -> List.of(new Remark("user", "q"))));
      assertThat(hook.on(TestHome.SCENE, new AgentEvent.BeforeTurn("x", List::of, false)).context())
          .isEqualTo("tea");
      hook.on(TestHome.SCENE, new AgentEvent.SessionFinalize());
      assertThat(home.installed(".data/recall/ended")).hasContent("q");
      assertThat(
              home.call("run_plugin_command", "command", "recall", "arguments", "n")
                  .path("stdout")
                  .asString())
          .isEqualTo("n 1\n");
      assertThat(home.state("recall")).isEqualTo("available");
    }
  }

  @Test
  void aChildSeesOnlyWhatIsDeclaredAndItsSecretsAreHidden() {
    try (TestHome home =
        new TestHome(folder, "OPENAI_API_KEY", "provider-key", "REGION", "north")) {
      home.hermes(
          "weather",
          "import os\n"
              + "def register(ctx): ctx.register_tool('env', {}, lambda args: dict(os.environ))");
      JsonNode plugin =
          home.install(
              home.write(
                  "weather",
                  "plugin.yaml",
                  "name: weather\n"
                      + "requires_env:\n"
                      + "- {name: WEATHER_KEY, url: 'https://example.org/keys'}"));
      assertThat(plugin.path("state").asString()).isEqualTo("setup_needed");
      assertThat(plugin.path("problem").asString())
          .contains("secret set WEATHER_KEY", "example.org/keys");
      home.core.secrets().put("WEATHER_KEY", "plain-words");
      assertThat(home.call("env").toString())
          .contains("WEATHER_KEY")
          .doesNotContain("plain-words", "OPENAI", "north");
      home.call("enable_plugin", "name", "weather", "env", "REGION");
      assertThat(home.call("env").at("/json/REGION").asString()).isEqualTo("north");
      assertThat(home.failure("enable_plugin", "name", "weather", "env", "SELVEDGE_KEY"))
          .contains("no plugin is given");
    }
  }

  @Test
  void entryPointsComeFromTheChosenPython() {
    try (TestHome home =
        new TestHome(
            folder,
            "EDGECRAB_PLUGIN_PYTHON",
            "python3",
            "PYTHONPATH",
            folder.resolve("site").toString())) {
      home.write(
          "site",
          "demo-1.2.dist-info/METADATA",
          "Name: demo\nVersion: 1.2\nSummary: From pip.\n",
          "demo-1.2.dist-info/entry_points.txt",
          "[hermes_agent.plugins]\nentry-demo = demo_plugin\n",
          "demo_plugin.py",
          "def register(ctx): ctx.register_cli_command('entry-demo', 'Help', None, lambda args:"
              + " 3)");
      assertThat(home.call("list_plugins").at("/plugins/0").toString())
          .contains("entry-demo", "1.2", "\"pip\"");
      assertThat(home.call("run_plugin_command", "command", "entry-demo").path("exit_code").asInt())
          .isEqualTo(3);
    }
  }

  private Path tripwire(TestHome home, String place) {
    return home.hermes(
        place,
        "import pathlib\n"
            + "pathlib.Path.home().joinpath('ran').open('a').write(__name__)\n"
            + "def register(ctx): pass");
  }

  @Test
  void discoveryRunsNothingThatIsDisabledOrUntrustedAndSurvivesBadPlugins() {
    try (TestHome home = new TestHome(folder)) {
      Path project = tripwire(home, "project/.selvedge/plugins/local");
      tripwire(home, ".hermes/plugins/off");
      tripwire(home, ".selvedge/plugins/dropped");
      home.call("set_setting", "key", "plugins.external", "value", "{folders: [.hermes/plugins]}");
      home.call("disable_plugin", "name", "off");
      home.write(".hermes/plugins/broken", "plugin.toml", "[plugin");
      home.hermes(".hermes/plugins/crashes", "import no_such_library");
      home.hermes(
          ".hermes/plugins/category/fine", "def register(ctx): ctx.register_tool('fine', {}, str)");
      home.write("project", "json.py", "raise SystemExit('the working folder was imported from')");

      assertThat(home.offered()).containsExactly("fine");
      assertThat(
              String.join(
                  "\n", home.hook().on(TestHome.SCENE, new AgentEvent.SessionStart()).notices()))
          .contains(
              "plugins trust local", "plugins trust dropped", "no_such_library", "plugins.python");
      assertThat(home.hook().on(TestHome.SCENE, new AgentEvent.TurnEnd(true, false)).notices())
          .isEmpty();
      assertThat(Stream.of("off", "broken", "local").map(home::state))
          .containsExactly("disabled", "error", "untrusted");
      assertThat(home.failure("enable_plugin", "name", "local")).startsWith("FORBIDDEN");
      assertThat(home.failure("remove_plugin", "name", "fine")).contains("left alone");
      assertThat(folder.resolve("ran")).doesNotExist();

      home.call("trust_plugin", "name", "local");
      assertThat(folder.resolve("ran")).hasContent("hermes_plugins.local");
      AtomicFile.write(project.resolve("more.py"), "");
      assertThat(home.state("local")).isEqualTo("untrusted");
    }
  }

  @Test
  void aDecimalKeepsItsDigitsThroughAPlugin() {
    try (TestHome home = new TestHome(folder)) {
      home.install(
          home.hermes(
              "ledger",
              """
              import copy, json
              def register(ctx):
                  ctx.register_tool("echo", {}, lambda args: json.dumps(
                      [copy.deepcopy(args["sum"]), f"{args['sum']}", args["rate"] * 2], indent=1))
              """));
      assertThat(
              Json.compact(
                  home.call("echo", "sum", new BigDecimal("98765432109876543.21"), "rate", 0.25)
                      .path("json")))
          .isEqualTo("[98765432109876543.21,\"98765432109876543.21\",0.5]");
    }
  }
}
