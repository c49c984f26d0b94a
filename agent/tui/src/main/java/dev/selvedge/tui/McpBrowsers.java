package dev.selvedge.tui;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code /mcp}: the user's servers, and the registry's. */
record McpBrowsers(SlashCommandContext context) {
  static final String TOKEN_COMMAND = "mcp-token";

  void open(String words) {
    String[] halves = (words + " ").split(" ", 2);
    switch (halves[0]) {
      case "" -> own();
      case "search", "browse" -> registry(halves[1].strip());
      default -> context.command("mcp " + words);
    }
  }

  /** A token that is left off the line is asked for, unseen. */
  void setToken(String line) {
    List<String> words = ShellQuoting.split(line);
    if (words.size() < 2 || words.size() > 3 || !words.getFirst().equals("set")) {
      throw ToolError.invalid(
          "Write /" + TOKEN_COMMAND + " set SERVER, and you are asked for the token.");
    }
    if (words.size() == 2) {
      askForToken(words.get(1));
    } else {
      storeToken(words.get(1), words.get(2));
    }
  }

  private void askForToken(String server) {
    context
        .askUnseen("The bearer token of " + server)
        .ifPresent(token -> storeToken(server, token));
  }

  private void storeToken(String server, String token) {
    context.act("set_mcp_token", Json.object().put("name", server).put("token", token));
  }

  private void own() {
    context
        .browser(
            "MCP servers",
            BrowserRows.of(
                () ->
                    DetailsPane.rows(
                        context.query("list_mcp_servers", Json.object()).path("servers"),
                        "name",
                        "state")))
        .whenEmpty(
            "There are none. B searches the MCP registry, and /mcp add NAME URL adds your own.")
        .pane("Details", row -> DetailsPane.of(row, "state", "target"))
        .onRow(Screen.ENTER, "test", row -> context.act("test_mcp_server", named(row)))
        .onRow(
            'L', "log in", row -> context.command("mcp login -- " + ShellQuoting.quote(row.name())))
        .onRow(
            'O',
            "log out",
            row -> {
              if (context.agrees("Forget the sign-in to " + row.name() + "?")) {
                context.act("logout_mcp_server", named(row));
              }
            })
        .onRow('G', "diagnose", row -> context.act("diagnose_mcp_server", named(row)))
        .onRow('T', "token", row -> askForToken(row.name()))
        .onRow(
            'E',
            "on or off",
            row ->
                context.call(
                    row.text("state").equals("disabled")
                        ? "enable_mcp_server"
                        : "disable_mcp_server",
                    named(row)))
        .onRow(
            'D',
            "remove",
            row -> {
              if (context.agrees("Remove " + row.name() + ", with its sign-in and secrets?")) {
                context.call("remove_mcp_server", named(row));
              }
            })
        .on('B', "registry", () -> registry(""))
        .run();
  }

  private void registry(String words) {
    ListBrowser browser =
        context.browser(
            "MCP registry",
            BrowserRows.searched(
                query ->
                    DetailsPane.rows(
                        context
                            .query(
                                "search_mcp_registry",
                                Json.object().put("query", query).put("limit", 100))
                            .path("servers"),
                        "name",
                        "version")));
    browser
        .typing(words)
        .pane("Details", row -> DetailsPane.of(row, "version", "status", "via", "repository"))
        .onRow(Screen.ENTER, "install", row -> install(row, false, browser))
        .onRow(ListBrowser.ctrl('R'), "replace", row -> install(row, true, browser))
        .run();
  }

  private void install(BrowserRows.Row row, boolean replace, ListBrowser browser) {
    JsonNode ways = row.facts().path("via");
    ObjectNode input = Json.object().put("server", row.name()).put("force", replace);
    (ways.size() < 2
            ? Optional.of(input)
            : context
                .picker(
                    "Which way?", ways.valueStream().map(way -> Picker.Choice.of(way.asString())))
                .pick()
                .map(way -> input.put("via", way)))
        .ifPresent(
            chosen -> {
              context.act("install_mcp_server", chosen);
              browser.close();
            });
  }

  private static ObjectNode named(BrowserRows.Row row) {
    return Json.object().put("name", row.name());
  }
}
