package dev.selvedge.tui;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code /plugins}: those that are here, and those of the hubs. */
record PluginBrowsers(SlashCommandContext context) {
  /** A search with flags is left to the command line. */
  void open(String words) {
    String[] halves = (words + " ").split(" ", 2);
    if (words.isEmpty()) {
      own();
    } else if (Set.of("search", "browse").contains(halves[0]) && !words.contains(" -")) {
      hubs(halves[1].strip());
    } else {
      context.command("plugins " + words);
    }
  }

  private void own() {
    context
        .browser(
            "Plugins",
            BrowserRows.of(
                () ->
                    DetailsPane.rows(
                        context.query("list_plugins", Json.object()).path("plugins"),
                        "name",
                        "state")))
        .whenEmpty(
            "There are none. B lists the hubs' plugins, and /plugins install SOURCE adds your own.")
        .pane(
            "Details",
            row ->
                DetailsPane.of(
                    row,
                    "version",
                    "kind",
                    "state",
                    "tools",
                    "hooks",
                    "commands",
                    "capabilities",
                    "variables",
                    "trust",
                    "verdict",
                    "source",
                    "location"))
        .pane("History", this::history)
        .onRow(Screen.ENTER, "on or off", row -> context.call("toggle_plugin", named(row)))
        .onRow('U', "update", row -> context.act("update_plugins", named(row)))
        .onRow(
            'T',
            "trust",
            row -> {
              if (context.agrees(
                  "Let " + row.text("location") + " run with your rights, as it is now?")) {
                context.act("trust_plugin", named(row));
              }
            })
        .onRow(
            'D',
            "remove",
            row -> {
              if (context.agrees("Remove " + row.name() + "?")) {
                context.act("remove_plugin", named(row));
              }
            })
        .on('B', "hubs", () -> hubs(""))
        .run();
  }

  /** The newest first, in lines, since the command's table is wider than a pane. */
  private View history(BrowserRows.Row row) {
    View view = new View();
    for (JsonNode entry :
        context
            .query("audit_plugins", named(row))
            .path("entries")
            .valueStream()
            .toList()
            .reversed()) {
      view.line(
          Tone.FAINT.of(entry.path("timestamp").asString().replaceFirst("\\.\\d+", "") + "  "),
          Tone.STRONG.of(entry.path("action").asString()),
          Tone.PLAIN.of(
              "  " + entry.path(entry.hasNonNull("reason") ? "reason" : "source").asString("")));
    }
    return view.blocks().isEmpty() ? view.line("Nothing has happened to it.") : view;
  }

  private void hubs(String words) {
    context
        .browser("Plugin hubs", BrowserRows.of(this::listed))
        .typing(words)
        .pane(
            "Details", row -> DetailsPane.of(row, "version", "kind", "hub", "trust", "tags", "url"))
        .onRow(Screen.ENTER, "install", row -> install(row, false))
        .onRow(ListBrowser.ctrl('R'), "replace", row -> install(row, true))
        .run();
  }

  private List<BrowserRows.Row> listed() {
    JsonNode found = context.query("browse_plugins", Json.object().put("limit", 10_000));
    List<String> problems = found.path("hubs").findValuesAsString("problem");
    if (found.path("plugins").isEmpty() && !problems.isEmpty()) {
      throw new ToolError(ErrorCode.NETWORK, "No hub could be read. " + problems.getFirst());
    }
    return DetailsPane.rows(found.path("plugins"), "name", "description");
  }

  /** Installing starts a stranger's code, which an Enter that only ended a search must not do. */
  private void install(BrowserRows.Row row, boolean replace) {
    if (context.agrees(
        "Install " + row.name() + " from " + row.text("url") + "? It will run with your rights.")) {
      context.act(
          "install_plugin",
          Json.object().put("source", row.text("install")).put("replace", replace));
    }
  }

  private static ObjectNode named(BrowserRows.Row row) {
    return Json.object().put("name", row.name());
  }
}
