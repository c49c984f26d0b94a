package dev.selvedge.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads the state folder of OpenClaw, and its main agent's workspace. */
record OpenClawHome(ImportedData found) {
  static final List<String> CONFIGS =
      List.of("openclaw.json", "clawdbot.json", "moltbot.json", "moldbot.json");

  private static final List<String> CHANNEL_KEYS =
      List.of(
          "telegram.botToken TELEGRAM_BOT_TOKEN",
          "discord.token DISCORD_BOT_TOKEN",
          "slack.botToken SLACK_BOT_TOKEN",
          "slack.appToken SLACK_APP_TOKEN",
          "matrix.accessToken MATRIX_ACCESS_TOKEN");

  void read() {
    Path home = found.home;
    Path file = firstOf(CONFIGS);
    ForeignConfig config = found.config(file, Json::parseJson5);
    config.take("meta", "wizard", "$schema");
    keys(config);
    models(config);
    found.effort(config.text("agents.defaults.thinkingDefault"));
    found.set("terminal.timeout", config.take("tools.exec.timeoutSec"));
    new McpServerTranslator(found).read(config.take("mcp.servers"));

    workspace(config.text("agents.defaults.workspace"));
    found.skills(home.resolve("skills"));
    ForeignConfig.texts(config.take("skills.load.extraDirs"))
        .forEach(folder -> found.skills(found.resolve(folder)));
    found.skills(found.resolve("~/.agents/skills"));
    found
        .children(home.resolve("extensions"))
        .forEach(
            plugin ->
                found.leave(
                    ImportItem.Kind.PLUGIN,
                    String.valueOf(plugin.getFileName()),
                    "OpenClaw's plugins are Node modules written against OpenClaw itself, and"
                        + " cannot run here."));

    found.leaveRest(ImportItem.Kind.SETTING, found.nameOf(file), config);
    found.leave(home.resolve("agents"), "Conversations and sign-ins are not imported.");
    found.leave(
        home.resolve("state"),
        "Keys in OpenClaw's database are not read. Give them with `selvedge secret set NAME`.");
    found.leave(
        home.resolve("exec-approvals.json"),
        "Approvals are not imported; Selvedge asks for itself.");
  }

  private Path firstOf(List<String> names) {
    return names.stream()
        .map(found::resolve)
        .filter(Files::exists)
        .findFirst()
        .orElseGet(() -> found.resolve(names.getFirst()));
  }

  private void keys(ForeignConfig config) {
    found.readVariables();
    Stream.of(config.take("env.vars"), config.take("env"))
        .forEach(
            variables ->
                variables.forEachEntry(
                    (name, value) -> {
                      if (value.isValueNode()) {
                        found
                            .secret(value)
                            .ifPresent(text -> found.variables.putIfAbsent(name, text));
                      }
                    }));
    for (String pair : CHANNEL_KEYS) {
      String[] parts = pair.split("[. ]", -1);
      String channel = "channels." + parts[0] + ".";
      found.key(
          parts[2], config.take(channel + parts[1], channel + "accounts.default." + parts[1]));
      String allowed =
          String.join(
              ",",
              ForeignConfig.texts(config.take(channel + "allowFrom", channel + "dm.allowFrom")));
      if (!allowed.isEmpty()) {
        found.variables.putIfAbsent(parts[0].toUpperCase(Locale.ROOT) + "_ALLOWED_USERS", allowed);
      }
    }
    found.set("channels.matrix.url", config.take("channels.matrix.homeserver"));
  }

  private void models(ForeignConfig config) {
    Map<String, JsonNode> stored = new TreeMap<>();
    found
        .config(found.home.resolve("agents/main/agent/auth-profiles.json"), Json::parseJson5)
        .take("profiles")
        .forEachEntry(
            (name, profile) -> {
              JsonNode key = new ForeignConfig(profile).take("key", "apiKey", "keyRef");
              if (!key.isMissingNode()) {
                stored.putIfAbsent(
                    profile.path("provider").asString(name.replaceFirst(":.*", "")), key);
              }
            });
    ProviderTranslator endpoints = new ProviderTranslator(found);
    config
        .take("models.providers")
        .forEachEntry(
            (name, provider) -> {
              JsonNode key = requireNonNullElse(stored.remove(name), MissingNode.getInstance());
              endpoints.define(
                  name,
                  ForeignConfig.text(provider.path("baseUrl")),
                  new ForeignConfig(provider).text("api", "apiType"),
                  ForeignConfig.isNothing(provider.path("apiKey")) ? key : provider.path("apiKey"));
            });
    stored.forEach((name, key) -> endpoints.define(name, "", "", key));

    JsonNode model = config.take("agents.defaults.model");
    endpoints.choose(
        "model.default", "", ForeignConfig.text(model.isObject() ? model.path("primary") : model));
    endpoints.choose("model.fallback", "", ForeignConfig.text(model.path("fallbacks").path(0)));
    if (model.path("fallbacks").size() > 1) {
      found.leave(
          ImportItem.Kind.SETTING,
          "agents.defaults.model.fallbacks",
          "Selvedge has one fallback, so only the first is carried.");
    }
  }

  private void workspace(String chosen) {
    Path workspace =
        firstOf(
            Stream.of(chosen, "workspace", "workspace-main", "workspace.default")
                .filter(name -> !name.isEmpty())
                .toList());
    found.inventory(workspace);
    found.persona(workspace.resolve("SOUL.md"));
    found.memories("memory", workspace.resolve("MEMORY.md"));
    found.memories("user", workspace.resolve("USER.md"));
    found.skills(workspace.resolve("skills"));
    found.skills(workspace.resolve(".agents/skills"));
    found.leave(
        workspace.resolve("memory"),
        "Daily notes are not imported, since all memories go into every prompt.");
    found.leave(
        workspace.resolve("AGENTS.md"), "The agent reads it when you start it in that folder.");
  }
}
