package dev.selvedge.cli.homes;

import dev.selvedge.api.Tool;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps made-up arguments inside the test: they name no host but the {@link Neighbour}, no program,
 * and no path outside the user's folder. A tool that is not known to stay inside is never run.
 */
record Reach(String neighbour) {
  private static final Set<String> KNOWN_TOOLSETS =
      Set.of(
          "core",
          "skills",
          "market",
          "gateway",
          "apps",
          "workspace",
          "web",
          "mcp",
          "agent",
          "channels",
          "plugins",
          "server");

  /** Those among the tools that reach outside whose every address is the neighbour's. */
  private static final Set<String> KNOWN_TO_STAY =
      Set.of(
          "add_api",
          "api_get",
          "api_read_post",
          "api_write",
          "add_skills",
          "sync_skills",
          "fetch_market_data",
          "install_plugin",
          "browse_plugins",
          "search_plugins",
          "refresh_plugin_hubs",
          "update_plugins",
          "mcp_call_tool",
          "mcp_list_tools",
          "search_mcp_registry",
          "install_mcp_server",
          "send_message",
          "web_extract",
          "web_search",
          "text_to_speech");

  /** These run programs, connect to what they are told, or do not end. */
  private static final Set<String> NEVER_RUN =
      Set.of(
          "terminal",
          "execute_code",
          "open_workspace",
          "attach_mcp_servers",
          "setup",
          "doctor",
          "supervise_applications",
          "move_database");

  static boolean mayRun(RegisteredTool listing) {
    Tool<?, ?> tool = listing.tool();
    return KNOWN_TOOLSETS.contains(listing.toolset())
        && !NEVER_RUN.contains(tool.name())
        && (!tool.is(Tool.Trait.OPEN_WORLD) || KNOWN_TO_STAY.contains(tool.name()));
  }

  /** The only texts for a field that could name a host, a program or a setting that does. */
  Optional<List<String>> onlyTexts(String tool, String field) {
    if (field.matches(".*(url|spec|redirected|command)")) {
      return Optional.of(List.of(neighbour + "/v1", neighbour + "/missing", ""));
    }
    return Optional.ofNullable(
        switch (tool + "." + field) {
          case "add_skills.sources" ->
              List.of("./skills.jsonl", "./pets.json", "./missing.zip", neighbour + "/a.jsonl");
          case "install_plugin.source" -> List.of("./house-style", "./missing", "./pets.json");
          case "browse_plugins.source", "search_plugins.source", "refresh_plugin_hubs.source" ->
              List.of("missing");
          case "add_mcp_server.target" -> List.of(neighbour + "/mcp");
          case "set_setting.key" ->
              List.of("model.retries", "display.tool_progress", "tools.disabled", "no.such");
          case "set_up_agent.model" -> List.of("openai/gpt-5", "missing/x", "");
          default -> null;
        });
  }

  /** Without a slash, a tilde or two dots, a text that is taken for a path stays where it is. */
  static String tamed(String text) {
    return text.replace('/', '|').replace('~', '-').replaceAll("\\.\\.+", ".");
  }
}
