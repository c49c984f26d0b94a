package dev.selvedge.tui;

import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code /skills}: searches the catalog, loads and installs skills, and adds sources. */
record SkillBrowser(Desk desk, Chat chat) {
  /** Other words are a task, even where they start with a command's name. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(list|sources|sync|update)( -.*)?|(add|install|uninstall|remove|show|scan)"
              + " (\\S+|\"[^\"]+\"|'[^']+')( -.*)?");

  void open(String words) {
    if (COMMAND.matcher(words).matches()) {
      desk.command("skills " + words);
      return;
    }
    Browser browser = desk.browser("Skills", Rows.searched(this::search));
    browser
        .typing(words.replaceFirst("^(search|find) ", ""))
        .pane("Details", row -> desk.viewOf("show_skill", Json.object().put("skill", idOf(row))))
        .onRow(
            Screen.ENTER,
            "load",
            row -> {
              browser.close();
              chat.say(
                  "Load the skill "
                      + idOf(row)
                      + " with use_skill, and follow it"
                      + (words.isEmpty() || !browser.typed().equals(words)
                          ? " in what I ask next."
                          : " for this: " + words));
            })
        .onRow(Browser.ctrl('T'), "install for another agent", this::install)
        .on(Browser.ctrl('N'), "add skills", this::addSource)
        .run();
  }

  /** A part of a name is no task, so where no skill fits, names are tried. */
  private List<Rows.Row> search(String query) {
    List<Rows.Row> fitting =
        query.isEmpty()
            ? List.of()
            : Facts.rows(
                desk.browse("find_skill", Json.object().put("query", query)).path("candidates"),
                "skill",
                "source");
    return !fitting.isEmpty()
        ? fitting
        : Narrowing.of(
            Facts.rows(
                desk.query("list_skills", Json.object().put("limit", 2_000)).path("skills"),
                "skill",
                "source"),
            Rows.Row::name,
            Rows.Row::note,
            query);
  }

  private void install(Rows.Row row) {
    desk.picker(
            "For which agent? Or type another",
            Stream.of("claude", "codex", "cursor").map(Picker.Choice::of))
        .pickOrType()
        .ifPresent(
            host ->
                desk.act(
                    "install_skills",
                    Json.object().put("host", host).set("skills", Json.array().add(idOf(row)))));
  }

  private void addSource() {
    desk.picker(
            "Add which? Or type owner/repo, topic:NAME, a URL or a folder",
            Stream.of(
                new Picker.Choice("starter", "a few well-kept repositories"),
                new Picker.Choice("community", "many more")))
        .pickOrType()
        .ifPresent(
            source ->
                desk.act("add_skills", Json.object().set("sources", Json.array().add(source))));
  }

  private static String idOf(Rows.Row row) {
    return row.text("source") + "@" + row.name();
  }
}
