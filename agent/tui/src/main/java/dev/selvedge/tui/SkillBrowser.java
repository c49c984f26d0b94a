package dev.selvedge.tui;

import dev.selvedge.agent.loop.UserInput;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code /skills}: searches the catalog, loads and installs skills, and adds sources. */
record SkillBrowser(SlashCommandContext context, TerminalChat chat) {
  /** Other words are a task, even where they start with a command's name. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(list|sources|sync|update)( -.*)?|(add|install|uninstall|remove|show|scan)"
              + " (\\S+|\"[^\"]+\"|'[^']+')( -.*)?");

  void open(String words) {
    if (words.matches("discover( .*)?")) {
      discover(words.substring("discover".length()).strip());
      return;
    }
    if (COMMAND.matcher(words).matches()) {
      context.command("skills " + words);
      return;
    }
    ListBrowser browser = context.browser("Skills", BrowserRows.searched(this::search));
    browser
        .typing(words.replaceFirst("^(search|find) ", ""))
        .pane("Details", row -> context.viewOf("show_skill", Json.object().put("skill", idOf(row))))
        .onRow(
            Screen.ENTER,
            "load",
            row -> {
              browser.close();
              chat.say(
                  new UserInput(
                      "Load the skill "
                          + idOf(row)
                          + " with use_skill, and follow it"
                          + (words.isEmpty() || !browser.typed().equals(words)
                              ? " in what I ask next."
                              : " for this: " + words)));
            })
        .onRow(ListBrowser.ctrl('T'), "install for another agent", this::install)
        .on(ListBrowser.ctrl('N'), "add skills", this::addSource)
        .on(ListBrowser.ctrl('R'), "remote skills", () -> discover(browser.typed()))
        .run();
  }

  /** Skills beyond the catalog, whose source is added and audited before any is loaded. */
  private void discover(String words) {
    context
        .browser("Remote skills, not yet audited", BrowserRows.searched(this::searchRemote))
        .typing(words)
        .whenEmpty("Type a subject. It is sent to the public directory.")
        .pane(
            "Details",
            row -> DetailsPane.of(row, "source", "installs", "added", "subject", "skills"))
        .onRow(
            Screen.ENTER,
            "add its source",
            row -> {
              if (context.agrees("Add and audit the skills of " + row.text("source") + "?")) {
                add(row.text("source"));
              }
            })
        .run();
  }

  private List<BrowserRows.Row> searchRemote(String query) {
    if (query.isEmpty()) {
      return List.of();
    }
    JsonNode found = context.browse("discover_skills", Json.object().put("query", query));
    found
        .path("failure")
        .stringValueOpt()
        .ifPresent(
            failure ->
                found.path("known").forEach(lead -> lead.asObject().put("problem", failure)));
    return Stream.concat(
            DetailsPane.rows(found.path("listed"), "skill", "source").stream(),
            DetailsPane.rows(found.path("known"), "source", "subject").stream())
        .toList();
  }

  private void add(String source) {
    context.act("add_skills", Json.object().set("sources", Json.array().add(source)));
  }

  /** A part of a name is no task, so where no skill fits, names are tried. */
  private List<BrowserRows.Row> search(String query) {
    List<BrowserRows.Row> fitting =
        query.isEmpty()
            ? List.of()
            : DetailsPane.rows(
                context.browse("find_skill", Json.object().put("query", query)).path("candidates"),
                "skill",
                "source");
    return !fitting.isEmpty()
        ? fitting
        : FuzzyFilter.of(
            DetailsPane.rows(
                context.query("list_skills", Json.object().put("limit", 2_000)).path("skills"),
                "skill",
                "source"),
            BrowserRows.Row::name,
            BrowserRows.Row::note,
            query);
  }

  private void install(BrowserRows.Row row) {
    context
        .picker(
            "For which agent? Or type another",
            Stream.of("claude", "codex", "cursor").map(Picker.Choice::of))
        .pickOrType()
        .ifPresent(
            host ->
                context.act(
                    "install_skills",
                    Json.object().put("host", host).set("skills", Json.array().add(idOf(row)))));
  }

  private void addSource() {
    context
        .picker(
            "Add which? Or type owner/repo, topic:NAME, a URL or a folder",
            Stream.of(
                new Picker.Choice("starter", "a few well-kept repositories"),
                new Picker.Choice("community", "many more")))
        .pickOrType()
        .ifPresent(this::add);
  }

  private static String idOf(BrowserRows.Row row) {
    return row.text("source") + "@" + row.name();
  }
}
