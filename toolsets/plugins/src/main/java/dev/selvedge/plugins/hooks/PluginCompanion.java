package dev.selvedge.plugins.hooks;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.agent.Companion;
import dev.selvedge.api.agent.Companion.Reaction;
import dev.selvedge.api.agent.Companion.Remark;
import dev.selvedge.api.agent.Companion.Scene;
import dev.selvedge.api.agent.Moment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.discovery.Found;
import dev.selvedge.plugins.discovery.State;
import dev.selvedge.plugins.manifest.Specs;
import dev.selvedge.plugins.run.Fleet;
import dev.selvedge.plugins.run.Occasion;
import dev.selvedge.plugins.run.PluginTools;
import dev.selvedge.plugins.run.Runner;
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
public record PluginCompanion(Fleet fleet) implements Companion {
  private static final Duration HOOK_PATIENCE = Duration.ofSeconds(30);
  private static final int MAX_CONTEXT = 32_000;
  private static final Set<State> WORTH_A_NOTICE =
      Set.of(State.UNTRUSTED, State.TAMPERED, State.UNSUPPORTED, State.ERROR);

  @Override
  public String prompt(Scene scene) {
    return runners(scene).stream()
        .filter(Runner::isAvailable)
        .map(runner -> promptOf(runner, scene))
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n"));
  }

  private String promptOf(Runner runner, Scene scene) {
    Found plugin = runner.plugin();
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
        : Controls.strip("## Plugin: " + plugin.name() + "\n\n" + String.join("\n\n", parts));
  }

  @Override
  public Reaction on(Scene scene, Moment moment) {
    Hook hook = Hook.of(scene, moment);
    Lazy<ObjectNode> arguments = new Lazy<>(hook.arguments());
    List<String> context = new ArrayList<>();
    List<String> vetoes = new ArrayList<>();
    for (Runner runner : runners(scene)) {
      // A plugin that waits for a tool call of its own making cannot be told of it.
      if (!runner.offering().hooks().contains(hook.name())
          || fleet.serving(runner, scene.sessionId()).isBusyOnThisThread()) {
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
                          + Specs.line(error)));
      // A guard that fails must not let through what it might have stopped.
      if (moment instanceof Moment.BeforeTool
          && (answer.isMissingNode() || !answer.path("errors").isEmpty())) {
        vetoes.add(
            "The plugin '"
                + name
                + "' checks each call, and failed on this one, so it was not made. The user can"
                + " mend it, or run `selvedge plugins disable "
                + name
                + "`.");
      }
      for (JsonNode result : answer.path("results")) {
        if (moment instanceof Moment.BeforeTurn) {
          context.add(clean((result.isString() ? result : result.path("context")).stringValue("")));
        } else if (moment instanceof Moment.BeforeTool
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
    List<String> notices = fleet.conversations().takeNotices(scene);
    if (moment instanceof Moment.SessionFinalize) {
      fleet.leave(scene);
    }
    context.removeIf(String::isEmpty);
    return new Reaction(
        String.join("\n\n", context), vetoes.isEmpty() ? null : vetoes.getFirst(), notices);
  }

  @Override
  public List<Remark> takeRemarks(Scene scene) {
    return fleet.conversations().takeRemarks(scene);
  }

  @Override
  public Map<String, String> commands() {
    Map<String, String> commands = new TreeMap<>();
    try {
      fleet
          .introduced()
          .forEach(runner -> runner.offering().commands().forEach(commands::putIfAbsent));
    } catch (ToolError _) {
      // The conversation hears of it at its next moment.
    }
    return commands;
  }

  @Override
  public Optional<String> command(Scene scene, String name, String arguments) {
    return run(Occasion.of(scene, null), scene, name, arguments);
  }

  @Override
  public Optional<String> command(Scene scene, String name, String arguments, Tools tools) {
    return run(Occasion.of(scene, tools), scene, name, arguments);
  }

  private Optional<String> run(Occasion occasion, Scene scene, String name, String arguments) {
    return runners(scene).stream()
        .filter(runner -> runner.offering().commands().containsKey(name))
        .findFirst()
        .map(
            runner -> {
              try {
                return fleet
                    .serving(runner, scene.sessionId())
                    .request(
                        "commands/run",
                        Json.object().put("name", name).put("arguments", arguments),
                        occasion)
                    .path("text")
                    .asString("");
              } catch (ToolError e) {
                return e.getMessage();
              }
            })
        .map(PluginCompanion::clean);
  }

  /** The plugins as they are now. The person hears once of each that is kept from running. */
  private List<Runner> runners(Scene scene) {
    fleet.conversations().enter(scene);
    try {
      List<Runner> runners = fleet.introduced();
      for (Runner runner : runners) {
        if (runner.plugin().enabled() && WORTH_A_NOTICE.contains(runner.state())) {
          tell(
              scene,
              runner.plugin().state() == State.AVAILABLE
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

  private JsonNode ask(Runner runner, Scene scene, String method, ObjectNode params) {
    try {
      return fleet
          .serving(runner, scene.sessionId())
          .request(
              method,
              params,
              Occasion.of(scene, null),
              Collections.min(List.of(HOOK_PATIENCE, runner.plugin().declared().launch().call())));
    } catch (ToolError e) {
      tell(scene, e.getMessage());
      return MissingNode.getInstance();
    }
  }

  private void tell(Scene scene, String notice) {
    fleet.conversations().tell(scene.sessionId(), notice);
  }

  private static String clean(String text) {
    return Texts.shorten(Credentials.redact(Controls.strip(text)).strip(), MAX_CONTEXT);
  }
}
