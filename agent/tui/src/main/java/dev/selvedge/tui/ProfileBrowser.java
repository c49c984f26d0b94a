package dev.selvedge.tui;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.formats.yaml.YamlEditor;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code /profiles}: looks into each profile, changes them, and switches to one. */
record ProfileBrowser(SlashCommandContext context, TerminalChat chat) {
  /** {@code /profile}, alone or with words. */
  void command(String words) {
    String[] halves = (words + " ").split(" ", 2);
    String name = halves[1].strip();
    if (words.isEmpty()) {
      context.show(
          new View()
              .line(
                  Tone.STRONG.of(chat.profile()),
                  Tone.PLAIN.of(", in " + chat.agent.core().home().folder()))
              .hint("Switch", "/profiles"));
    } else if (Set.of("use", "switch").contains(halves[0]) && !name.isEmpty()) {
      chat.switchTo(name);
    } else if (halves[0].equals("show") && !name.contains("--")) {
      open(name.isEmpty() ? chat.profile() : name);
    } else {
      context.command("profile " + words);
    }
  }

  void open(String first) {
    context.query("show_profile", Json.object().put("name", first));
    ListBrowser browser = context.browser("Profiles", BrowserRows.of(this::rows));
    browser
        .at(first)
        .pane("Overview", row -> context.viewOf("show_profile", named(row)))
        .keyedPane("Config", row -> files(row, "config.yaml"))
        .keyedPane("Soul", row -> files(row, "SOUL.md"))
        .keyedPane("Memory", row -> files(row, "memories/"))
        .keyedPane("Tools", this::tools)
        .onRow(
            Screen.ENTER,
            "switch",
            row -> {
              chat.switchTo(row.name());
              browser.close();
            })
        .on('N', "new", () -> create(Json.object(), browser))
        .onRow('K', "clone", row -> create(Json.object().put("clone_from", row.name()), browser))
        .onRow(
            'O',
            "rename",
            row ->
                context
                    .ask("Its new name")
                    .ifPresent(
                        name -> {
                          context.call("rename_profile", named(row).put("new_name", name));
                          browser.at(name);
                        }))
        .onRow(
            'A',
            "alias",
            row ->
                context
                    .ask("The command that is to start it")
                    .ifPresent(
                        name ->
                            context.act(
                                "alias_profile",
                                Json.object().put("profile", row.name()).put("name", name))))
        .onRow('E', "export", row -> context.act("export_profile", named(row)))
        .on('I', "import", () -> context.ask("The exported file").ifPresent(this::adopt))
        .onRow(
            'D',
            "delete",
            row -> {
              if (context.agrees(
                  "Delete "
                      + row.name()
                      + " for good, with its conversations, skills and secrets?")) {
                context.call("delete_profile", named(row).put("yes", true));
              }
            })
        .run();
  }

  private List<BrowserRows.Row> rows() {
    return context
        .query("list_profiles", Json.object())
        .path("profiles")
        .valueStream()
        .map(
            name ->
                new BrowserRows.Row(
                    name.asString(), name.asString().equals(chat.profile()) ? "in use" : "", name))
        .toList();
  }

  private void create(ObjectNode input, ListBrowser browser) {
    context
        .ask("The new profile's name")
        .ifPresent(
            name -> {
              context.call("create_profile", input.put("name", name));
              browser.at(name);
            });
  }

  private void adopt(String file) {
    ObjectNode input = Json.object().put("file", file);
    try {
      context.act("import_profile", input);
    } catch (ToolError e) {
      if (e.code() != ErrorCode.CONFLICT || !e.getMessage().contains("--name")) {
        throw e;
      }
      context
          .ask("Its name is taken. Another")
          .ifPresent(name -> context.act("import_profile", input.put("name", name)));
    }
  }

  private JsonNode contents(BrowserRows.Row row) {
    return context.query("show_profile", named(row).put("contents", true)).path("contents");
  }

  private View files(BrowserRows.Row row, String start) {
    View view = new View();
    contents(row)
        .forEachEntry(
            (file, text) -> {
              if (file.startsWith(start)) {
                view.line(Tone.FAINT.of(file)).verbatim(text.asString());
              }
            });
    return view.blocks().isEmpty() ? view.line("It has no " + start.replace("/", "") + ".") : view;
  }

  private View tools(BrowserRows.Row row) {
    ObjectNode chosen = Json.object();
    Yaml.parse(contents(row).path("config.yaml").asString(""), "config.yaml")
        .tree()
        .forEachEntry(
            (key, value) -> {
              if (key.matches(
                  "(tools|mcp_servers|plugins|terminal|security|web|delegation)(\\..*)?")) {
                chosen.set(key, value);
              }
            });
    return chosen.isEmpty()
        ? new View().line("Its settings leave the tools as they come.")
        : new View().verbatim(YamlEditor.write(chosen));
  }

  private static ObjectNode named(BrowserRows.Row row) {
    return Json.object().put("name", row.name());
  }
}
