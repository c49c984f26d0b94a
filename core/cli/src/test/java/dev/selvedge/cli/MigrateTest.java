package dev.selvedge.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.model.Models;
import dev.selvedge.agent.model.Provider;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Homes laid out as their programs document them, imported into the whole program. */
class MigrateTest {
  @TempDir Path folder;
  private Core core;

  @BeforeEach
  void start() {
    core = Core.start(Environment.isolatedIn(folder), Wiring.parts().toArray(NamedToolset[]::new));
  }

  @AfterEach
  void stop() {
    core.close();
  }

  private void write(String... pathsAndTexts) throws IOException {
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      Path file = folder.resolve(pathsAndTexts[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, pathsAndTexts[i + 1]);
    }
  }

  private Result call(String tool, String arguments) {
    return core.dispatcher()
        .call(Caller.owner(), tool, Json.parseJson5(arguments, "The arguments"));
  }

  /** A line for each item, as "outcome name: detail". */
  private List<String> migrate(String arguments) {
    return call("migrate", arguments)
        .orThrow()
        .structured()
        .path("homes")
        .valueStream()
        .flatMap(home -> home.path("items").valueStream())
        .map(
            item ->
                item.path("outcome").asString()
                    + " "
                    + item.path("name").asString()
                    + ": "
                    + item.path("detail").asString())
        .toList();
  }

  private JsonNode setting(String key) {
    return Json.tree(core.settings().get(core.settings().named(key)));
  }

  private Map<Path, String> snapshot(String home) throws IOException {
    Map<Path, String> seen = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder.resolve(home))) {
      for (Path path : paths.toList()) {
        seen.put(path, Files.getLastModifiedTime(path) + " " + Files.size(path));
      }
    }
    return seen;
  }

  @Test
  void aHermesHomeComesOverWholeOnceAndIsLeftAsItWas() throws IOException {
    Checkout.program("python3");
    String plugin =
        "import os\n"
            + "def register(ctx): ctx.register_tool('region', {}, lambda args:"
            + " os.environ['REGION'])";
    write(
        ".hermes/config.yaml",
        """
        model: {default: anthropic/claude-opus-4.6, provider: auto, base_url: "https://openrouter.ai/api/v1"}
        fallback_providers: [{provider: "custom:Lab", model: qwen3}]
        custom_providers: [{name: Lab, base_url: "http://127.0.0.1:9/v1", api_key: hunter-lab}]
        agent: {max_turns: 60, reasoning_effort: xhigh, verbose: true}
        compression: {threshold: most}
        stt: {enabled: true}
        plugins: {enabled: [where]}
        mcp_servers:
          forge: {command: npx, args: [-y, forge, 8], env: {FORGE_TOKEN: hunter-forge, MODE: fast}, tools: {exclude: [drop]}, sampling: {enabled: true}}
        """,
        ".hermes/.env",
        "\ufeffexport OPENROUTER_API_KEY='hunter-router'\r\n"
            + "REGION=north\r\n"
            + "VERBOSE=1\r\n"
            + "UNSET=\r\n",
        ".hermes/SOUL.md",
        "Be brief.",
        ".hermes/memories/MEMORY.md",
        "Uses make.\n§\nTea at four.",
        ".hermes/memories/USER.md",
        "Called Ada.",
        ".hermes/skills/kitchen/tea/SKILL.md",
        "---\nname: tea\ndescription: Brews tea.\n---\nBoil the water.",
        ".hermes/plugins/where-plugin/plugin.yaml",
        "name: where\nrequires_env: [REGION]",
        ".hermes/plugins/where-plugin/__init__.py",
        plugin,
        ".hermes/plugins/off/plugin.yaml",
        "name: off",
        ".hermes/plugins/off/__init__.py",
        plugin,
        ".hermes/state.db",
        "",
        ".hermes/cron/jobs.json",
        "[]",
        ".selvedge/memories/MEMORY.md",
        "Mine.\n§\nUses make.\n");
    Map<Path, String> before = snapshot(".hermes");

    List<String> planned = migrate("{dry_run: true}");
    assertThat(core.home().settingsFile()).doesNotExist();
    assertThat(core.secrets().find("OPENROUTER_API_KEY")).isEmpty();
    assertThat(core.home().folder().resolve("plugins/where")).doesNotExist();
    assertThat(core.home().folder().resolve("memories/USER.md")).doesNotExist();

    List<String> done = migrate("{}");
    assertThat(done)
        .map(line -> line.substring(0, line.indexOf(':')))
        .isEqualTo(planned.stream().map(line -> line.substring(0, line.indexOf(':'))).toList());
    assertThat(String.join("\n", done))
        .doesNotContain("hunter")
        .contains(
            "left config.yaml: Not carried: agent.verbose, stt.",
            "left forge: Not carried: sampling.",
            "left compression.threshold",
            "left off",
            "left variables: Not carried: VERBOSE.",
            "left state.db",
            "Not carried: cron.");
    assertThat(setting("model.default").asString())
        .isEqualTo("openrouter/anthropic/claude-opus-4.6");
    assertThat(setting("model.fallback").asString()).isEqualTo("hermes-lab/qwen3");
    assertThat(setting("model.max_iterations").asInt()).isEqualTo(60);
    assertThat(setting("reasoning_effort").asString()).isEqualTo("high");
    assertThat(keySentTo("hermes-lab")).hasValue("hunter-lab");
    assertThat(keySentTo("openrouter")).hasValue("hunter-router");
    assertThat(setting("mcp_servers").path("forge"))
        .isEqualTo(
            Json.parseJson5(
                "{command: 'npx', args: ['-y', 'forge', '8'], env: {FORGE_TOKEN:"
                    + " '${HERMES_MCP_FORGE_FORGE_TOKEN}', MODE: 'fast'}, tools: {exclude:"
                    + " ['drop']}}",
                "It"));
    assertThat(call("list_mcp_servers", "{}").orThrow().structured().toString())
        .contains("npx -y forge 8");
    assertThat(core.secrets().find("HERMES_MCP_FORGE_FORGE_TOKEN")).hasValue("hunter-forge");
    assertThat(core.home().settingsFile()).content().doesNotContain("hunter");
    assertThat(core.home().folder().resolve("SOUL.md")).hasContent("Be brief.");
    assertThat(core.home().folder().resolve("memories/MEMORY.md"))
        .hasContent("Mine.\n§\nUses make.\n§\nTea at four.");

    assertThat(migrate("{}"))
        .allMatch(line -> line.startsWith("present") || line.startsWith("left"));
    assertThat(snapshot(".hermes")).isEqualTo(before);
    Folders.delete(folder.resolve(".hermes"));
    assertThat(call("region", "{}").orThrow().text()).isEqualTo("north");
    assertThat(call("use_skill", "{source: 'hermes/skills', skill: 'tea'}").orThrow().text())
        .contains("Boil the water.");
  }

  private Optional<String> keySentTo(String provider) {
    Models models = new Agent(core).models();
    return models.keyOf(
        models.providers().stream()
            .filter(each -> each.name().equals(provider))
            .findFirst()
            .orElseThrow());
  }

  @Test
  void anOpenClawHomeIsReadAsJson5WithItsOwnWorkspace() throws IOException {
    write(
        ".clawdbot/clawdbot.json",
        """
        { // written by hand
          agents: {defaults: {workspace: '~/claw', thinkingDefault: 'low', model: {primary: 'anthropic/claude-sonnet-4-6', fallbacks: ['home/gemma'],},}},
          models: {providers: {home: {baseUrl: 'http://127.0.0.1:9', api: 'ollama'}, groq: {apiKey: {source: 'exec', id: 'vault'}}}},
          env: {vars: {BOT: 'hunter-bot'}},
          channels: {telegram: {botToken: '${BOT}', dmPolicy: 'pairing', allowFrom: [12, '34']}},
          mcp: {servers: {docs: {url: 'http://127.0.0.1:9/mcp', headers: {Authorization: 'Bearer hunter-docs'}}}},
        }\
        """,
        ".clawdbot/agents/main/agent/auth-profiles.json",
        "{\"profiles\": {\"anthropic:default\": {\"provider\": \"anthropic\", \"key\":"
            + " \"hunter-claude\"}}}",
        ".clawdbot/extensions/voice/index.ts",
        "",
        "claw/USER.md",
        "# USER.md\n- Called Ada\n- Her password: hunter2000\n",
        "claw/MEMORY.md",
        IntStream.range(0, 9).mapToObj(i -> "- " + i + "x".repeat(990)).collect(joining("\n")),
        "claw/TOOLS.md",
        "");
    assertThat(String.join("\n", migrate("{program: 'openclaw'}")))
        .doesNotContain("hunter")
        .contains(
            "left GROQ_API_KEY",
            "left voice",
            "channels.telegram.dmPolicy",
            "TOOLS.md",
            "USER.md: 1 of 2 added.",
            "MEMORY.md: 8 of 9 added. 1 left in the file");
    assertThat(setting("model.default").asString()).isEqualTo("anthropic/claude-sonnet-4-6");
    assertThat(setting("model.fallback").asString()).isEqualTo("openclaw-home/gemma");
    assertThat(setting("providers").at("/openclaw-home/base_url").asString())
        .isEqualTo("http://127.0.0.1:9/v1");
    assertThat(keySentTo("anthropic")).hasValue("hunter-claude");
    assertThat(core.secrets().find("TELEGRAM_BOT_TOKEN")).hasValue("hunter-bot");
    assertThat(setting("channels.telegram.allow").asString()).isEqualTo("12,34");
    assertThat(core.secrets().find("OPENCLAW_MCP_DOCS_AUTHORIZATION"))
        .hasValue("Bearer hunter-docs");
    assertThat(core.home().folder().resolve("memories/USER.md")).hasContent("Called Ada");
  }

  @Test
  void whatIsHereStaysUnlessOverwritingIsAskedForAndABrokenFileStopsNothingElse()
      throws IOException {
    write(
        ".selvedge/config.yaml",
        "# mine\nmodel:\n  default: openai/gpt-5\n",
        ".selvedge/SOUL.md",
        "Mine.",
        ".hermes/config.yaml",
        "model: [",
        ".hermes/.env",
        "GROQ_API_KEY=first",
        ".edgecrab/config.yaml",
        "provider: claude\nmodel: claude-sonnet-4-6",
        ".edgecrab/SOUL.md",
        "Theirs.",
        ".edgecrab/.env",
        "GROQ_API_KEY=second\nXAI_API_KEY=theirs");
    core.secrets().put("XAI_API_KEY", "mine");
    assertThat(String.join("\n", migrate("{}")))
        .contains(
            "failed config.yaml",
            "conflict model.default",
            "conflict SOUL.md",
            "conflict XAI_API_KEY",
            "conflict GROQ_API_KEY");
    assertThat(call("migrate", "{}").orThrow().shortfall()).isPresent();
    assertThat(setting("model.default").asString()).isEqualTo("openai/gpt-5");
    assertThat(keySentTo("xai")).hasValue("mine");

    migrate("{overwrite: true}");
    assertThat(core.home().settingsFile())
        .hasContent("# mine\nmodel:\n  default: anthropic/claude-sonnet-4-6");
    assertThat(keySentTo("xai")).hasValue("theirs");
    assertThat(keySentTo("groq")).hasValue("first");
    assertThat(core.home().folder().resolve("SOUL.md")).hasContent("Theirs.");
    assertThat(core.home().folder().resolve("SOUL.md.bak")).hasContent("Mine.");
  }

  @Test
  void aKeyForAnotherAddressNeverBecomesTheUsualProvidersKey() throws IOException {
    write(
        "old/.env",
        "OPENAI_BASE_URL=http://127.0.0.1:9/v1\nOPENAI_API_KEY=for-the-proxy",
        "old/config.yaml",
        "model: {default: openai/gpt-5, api_key_env: OPENROUTER_API_KEY}");
    assertThat(call("migrate", "{from: 'old'}").text()).contains("Name the program");
    migrate("{program: 'edgecrab', from: 'old'}");
    assertThat(setting("model.default").asString()).isEqualTo("edgecrab-openai/gpt-5");
    assertThat(keySentTo("edgecrab-openai")).hasValue("for-the-proxy");
    assertThat(keySentTo("openai")).isEmpty();
  }

  @Test
  void theAgentsOwnProvidersAreKnownByTheirAddresses() throws IOException {
    List<Provider> usual =
        Provider.PRESETS.stream().filter(provider -> !provider.name().equals("github")).toList();
    write(
        ".hermes/config.yaml",
        "custom_providers:\n"
            + usual.stream()
                .map(
                    provider ->
                        "- {name: my-%s, base_url: '%s', api_key: for-%1$s}\n"
                            .formatted(provider.name(), provider.baseUrl()))
                .collect(joining()));
    migrate("{}");
    assertThat(setting("providers")).isEmpty();
    assertThat(usual)
        .filteredOn(provider -> !provider.keyNames().isEmpty())
        .allSatisfy(
            provider -> assertThat(keySentTo(provider.name())).hasValue("for-" + provider.name()));
  }
}
