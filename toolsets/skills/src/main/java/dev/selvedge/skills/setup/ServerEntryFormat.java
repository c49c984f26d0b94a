package dev.selvedge.skills.setup;

import dev.selvedge.formats.json.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** How a host writes a server that it starts as a command. */
enum ServerEntryFormat {
  USUAL(Syntax.JSON, "mcpServers", "env"),
  AMP(Syntax.JSON, "amp.mcpServers", "env"),
  CLAUDE(Syntax.JSON, "mcpServers", "env"),
  CODEX(Syntax.TOML, "mcp_servers", "env"),
  COPILOT(Syntax.JSON, "mcpServers", "env"),
  GOOSE(Syntax.YAML, "extensions", "envs"),
  OPENCODE(Syntax.JSON, "mcp", "environment"),
  VSCODE(Syntax.JSON, "servers", "env"),
  ZED(Syntax.JSON, "context_servers", "env");

  static final String INHERITED = "env_vars";

  enum Syntax {
    JSON,
    TOML,
    YAML
  }

  private final Syntax syntax;
  private final String serversKey;
  private final String variablesKey;

  ServerEntryFormat(Syntax syntax, String serversKey, String variablesKey) {
    this.syntax = syntax;
    this.serversKey = serversKey;
    this.variablesKey = variablesKey;
  }

  Syntax syntax() {
    return syntax;
  }

  String variablesKey() {
    return variablesKey;
  }

  /** The keys that lead to Selvedge's entry. */
  List<String> path() {
    return List.of(serversKey, ConfigEntries.NAME);
  }

  ObjectNode entry(LaunchCommand launch) {
    ObjectNode usual =
        Json.object().put("command", launch.program()).set("args", Json.tree(LaunchCommand.SERVE));
    ObjectNode entry =
        switch (this) {
          case USUAL, AMP, VSCODE, ZED -> usual;
          // A project's settings come too late to make Claude Code wait for a server; this does.
          case CLAUDE -> launch.isShared() ? usual.put("alwaysLoad", true) : usual;
          // Codex otherwise hides the tools behind a search, where a model rarely looks, or inside
          // scripts, whose model reads a result as escaped JSON.
          case CODEX ->
              usual
                  .set("omit_tools_from", Json.array().add("deferred").add("code_mode"))
                  .put("startup_timeout_sec", 30)
                  .set(INHERITED, Json.tree(launch.inherited()));
          case COPILOT -> usual.put("type", "stdio").set("tools", Json.array().add("*"));
          case GOOSE ->
              Json.object()
                  .put("name", ConfigEntries.NAME)
                  .put("type", "stdio")
                  .put("cmd", launch.program())
                  .set("args", Json.tree(LaunchCommand.SERVE))
                  .put("enabled", true)
                  .put("timeout", 300);
          case OPENCODE ->
              Json.object()
                  .put("type", "local")
                  .set("command", Json.tree(launch.server()))
                  .put("enabled", true);
        };
    return launch.variables().isEmpty()
        ? entry
        : entry.set(variablesKey, Json.tree(launch.variables()));
  }
}
