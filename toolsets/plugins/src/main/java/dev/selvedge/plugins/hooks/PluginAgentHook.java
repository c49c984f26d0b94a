package dev.selvedge.plugins.hooks;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Reaction;
import dev.selvedge.api.agent.AgentHook.Remark;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.run.PluginCallContext;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.run.PluginRunner;
import dev.selvedge.plugins.run.PluginTools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives plugins their part in conversations: prompt text, hooks, messages and slash commands. */
public record PluginAgentHook(PluginRegistry pluginRegistry) implements AgentHook {
  private static final Duration HOOK_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_CONTEXT = 32_000;
  private static final Set<PluginState> WORTH_A_NOTICE =
      Set.of(
          PluginState.UNTRUSTED, PluginState.TAMPERED, PluginState.UNSUPPORTED, PluginState.ERROR);

  @Override
  public String prompt(Scene scene) {
    return runners(scene).stream()
        .filter(PluginRunner::isAvailable)
        .map(runner -> promptOf(runner, scene))
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n"));
  }

  private String promptOf(PluginRunner runner, Scene scene) {
    DiscoveredPlugin plugin = runner.plugin();
    List<String> parts = new ArrayList<>();
    if (!plugin.declared().prompt().isEmpty()) {
      parts.add("Its files are in " + plugin.location() + ".");
      parts.add(plugin.declared().prompt());
    }
    if (runner.offering().prompts()) {
      parts.add(clean(ask(runner, scene, "prompt/get", Json.object()).path("text").asString("")));
    }
    runner
        .offering()
        .skills()
        .forEach(
            (skill, description) ->
                parts.add(
                    "Load the skill "
                        + plugin.name()
                        + ":"
                        + skill
                        + " with "
                        + PluginTools.READ_SKILL
                        + " when it applies. "
                        + description));
    parts.removeIf(String::isBlank);
    return parts.isEmpty()
        ? ""
        : ControlCodes.strip("## Plugin: " + plugin.name() + "\n\n" + String.join("\n\n", parts));
  }

  @Override
  public Reaction on(Scene scene, AgentEvent moment) {
    HermesHook hook = HermesHook.of(scene, moment);
    Lazy<ObjectNode> arguments = new Lazy<>(hook.arguments());
    List<String> context = new ArrayList<>();
    List<String> vetoes = new ArrayList<>();
    for (PluginRunner runner : runners(scene)) {
      // A plugin that waits for a tool call of its own making cannot be told of it.
      if (!runner.offering().hooks().contains(hook.name())
          || pluginRegistry.serving(runner, scene.sessionId()).isBusyOnThisThread()) {
        continue;
      }
      String name = runner.plugin().name();
      JsonNode answer =
          ask(
              runner,
              scene,
              "hooks/run",
              Json.object().put("hook_name", hook.name()).set("kwargs", arguments.get()));
      answer
          .path("errors")
          .forEach(
              error ->
                  tell(
                      scene,
                      "The "
                          + hook.name()
                          + " hook of the plugin '"
                          + name
                          + "' failed: "
                          + ManifestReader.line(error)));
      // A guard that fails must not let through what it might have stopped.
      if (moment instanceof AgentEvent.BeforeTool
          && (answer.isMissingNode() || !answer.path("errors").isEmpty())) {
        vetoes.add(
            "The plugin '"
                + name
                + "' checks each call, and failed on this one, so it was not made. The user can"
                + " fix it, or run `selvedge plugins disable "
                + name
                + "`.");
      }
      for (JsonNode result : answer.path("results")) {
        if (moment instanceof AgentEvent.BeforeTurn) {
          context.add(clean((result.isString() ? result : result.path("context")).stringValue("")));
        } else if (moment instanceof AgentEvent.BeforeTool
            && result.path("action").asString("").equals("block")) {
          vetoes.add(
              clean(
                  "The plugin '"
                      + name
                      + "' blocked this call. "
                      + result.path("message").asString("")));
        }
      }
    }
    List<String> notices = pluginRegistry.conversations().takeNotices(scene);
    if (moment instanceof AgentEvent.SessionFinalize) {
      pluginRegistry.leave(scene);
    }
    context.removeIf(String::isEmpty);
    return new Reaction(
        String.join("\n\n", context), vetoes.isEmpty() ? null : vetoes.getFirst(), notices);
  }

  @Override
  public List<Remark> takeRemarks(Scene scene) {
    return pluginRegistry.conversations().takeRemarks(scene);
  }

  @Override
  public Map<String, String> commands() {
    Map<String, String> commands = new TreeMap<>();
    try {
      pluginRegistry
          .introduced()
          .forEach(runner -> runner.offering().commands().forEach(commands::putIfAbsent));
    } catch (ToolError _) {
      // The conversation hears of it at its next moment.
    }
    return commands;
  }

  @Override
  public Optional<String> command(Scene scene, String name, String arguments) {
    return run(PluginCallContext.of(scene, null), scene, name, arguments);
  }

  @Override
  public Optional<String> command(Scene scene, String name, String arguments, Tools tools) {
    return run(PluginCallContext.of(scene, tools), scene, name, arguments);
  }

  private Optional<String> run(
      PluginCallContext callContext, Scene scene, String name, String arguments) {
    return runners(scene).stream()
        .filter(runner -> runner.offering().commands().containsKey(name))
        .findFirst()
        .map(
            runner -> {
              try {
                return pluginRegistry
                    .serving(runner, scene.sessionId())
                    .request(
                        "commands/run",
                        Json.object().put("name", name).put("arguments", arguments),
                        callContext)
                    .path("text")
                    .asString("");
              } catch (ToolError e) {
                return e.getMessage();
              }
            })
        .map(PluginAgentHook::clean);
  }

  /** The plugins as they are now. The person hears once of each that is kept from running. */
  private List<PluginRunner> runners(Scene scene) {
    pluginRegistry.conversations().enter(scene);
    try {
      List<PluginRunner> runners = pluginRegistry.introduced();
      for (PluginRunner runner : runners) {
        if (runner.plugin().enabled() && WORTH_A_NOTICE.contains(runner.state())) {
          tell(
              scene,
              runner.plugin().state() == PluginState.AVAILABLE
                  ? runner.problem()
                  : "The plugin '"
                      + runner.plugin().name()
                      + "' is not loaded. "
                      + runner.problem());
        }
      }
      return runners;
    } catch (ToolError e) {
      tell(scene, "No plugin is loaded. " + e.getMessage());
      return List.of();
    }
  }

  private JsonNode ask(PluginRunner runner, Scene scene, String method, ObjectNode params) {
    try {
      return pluginRegistry
          .serving(runner, scene.sessionId())
          .request(
              method,
              params,
              PluginCallContext.of(scene, null),
              Collections.min(List.of(HOOK_TIMEOUT, runner.plugin().declared().launch().call())));
    } catch (ToolError e) {
      tell(scene, e.getMessage());
      return MissingNode.getInstance();
    }
  }

  private void tell(Scene scene, String notice) {
    pluginRegistry.conversations().tell(scene.sessionId(), notice);
  }

  private static String clean(String text) {
    return Texts.shorten(CredentialRedactor.redact(ControlCodes.strip(text)).strip(), MAX_CONTEXT);
  }
}
