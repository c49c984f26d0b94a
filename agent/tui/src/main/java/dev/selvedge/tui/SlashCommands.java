package dev.selvedge.tui;

import dev.selvedge.agent.loop.AgentSettings;
import dev.selvedge.agent.model.Usage;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Spelling;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.home.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The commands that begin with a slash. Given words, several run the command line of that name. */
final class SlashCommands {
  private record Entry(String help, Consumer<String> action) {}

  private final Chat chat;
  private final Desk desk;
  private final SequencedMap<String, Entry> entries = new LinkedHashMap<>();

  SlashCommands(Chat chat) {
    this.chat = chat;
    this.desk = chat.desk;
    add("model", "Change the model", this::model);
    add(
        "tools",
        "Browse the tools that the model has",
        _ -> new ToolBrowser(desk, chat.conversation().toolbox()).open());
    add("skills", "Find, load and add skills", words -> new SkillBrowser(desk, chat).open(words));
    add(
        "mcp",
        "Browse MCP servers; or search, add, login, remove",
        words -> new McpBrowsers(desk).open(words));
    add(
        McpBrowsers.TOKEN_COMMAND,
        "Store an MCP server's bearer token: set SERVER",
        words -> new McpBrowsers(desk).setToken(words));
    add(
        "plugins",
        "Browse plugins; or search, install, enable, disable",
        words -> new PluginBrowsers(desk).open(words));
    add(
        "profile",
        "Show the profile; or use, show, create, export",
        words -> new ProfileBrowser(desk, chat).command(words));
    add(
        "profiles",
        "Browse the profiles, and switch to one",
        _ -> new ProfileBrowser(desk, chat).open(chat.profile()));
    add(
        "worktree",
        "Report on the worktree; on, off or toggle for later conversations",
        this::worktree);
    add("log", "Follow the log; or set its level", this::log);
    add("cost", "Show the tokens and cost so far", _ -> cost());
    add("compact", "Summarize the conversation to make room", _ -> compact());
    add("undo", "Undo the file edits of the last turn", _ -> desk.act("undo_edits", Json.object()));
    add("resume", "Go on with an earlier conversation", this::resume);
    add("new", "Start a new conversation", _ -> chat.startOver());
    add("memory", "Show what the agent remembers", _ -> desk.command("agent memory"));
    add(
        "config",
        "Show or change settings",
        words -> desk.command("config " + (words.isEmpty() ? "show" : words)));
    add(
        "help",
        "List these commands",
        _ ->
            desk.show(
                new View()
                    .table(
                        List.of(),
                        List.copyOf(help().entrySet()),
                        entry ->
                            List.of(
                                Tone.CODE.of("/" + entry.getKey()),
                                Tone.PLAIN.of(entry.getValue())))));
    add("quit", "Leave", _ -> chat.leave());
  }

  private void add(String name, String help, Consumer<String> action) {
    entries.put(name, new Entry(help, action));
  }

  /** Built-in names win over those of plugins. */
  Map<String, String> help() {
    Map<String, String> help = new LinkedHashMap<>();
    entries.forEach((name, entry) -> help.put(name, entry.help()));
    chat.conversation().companions().commands().forEach(help::putIfAbsent);
    return help;
  }

  void run(String line) {
    String[] halves = (line + " ").split("\\s", 2);
    String name =
        Map.of("exit", "quit", "clear", "new", "logs", "log").getOrDefault(halves[0], halves[0]);
    Entry entry = entries.get(name);
    if (entry != null) {
      entry.action().accept(halves[1].strip());
      return;
    }
    chat.screen.print(
        Screen.PLAIN,
        chat.attendant
            .attend(
                (listener, cancellation) ->
                    chat.conversation().command(name, halves[1].strip(), listener, cancellation),
                _ -> {})
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "There is no command /"
                            + name
                            + "."
                            + Spelling.suggest(name, help().keySet())
                            + " /help lists them.")));
  }

  private void model(String name) {
    String current = chat.conversation().model().id();
    Stream<Picker.Choice> known =
        Stream.concat(Stream.of(current), chat.agent.models().suggestions().stream())
            .distinct()
            .map(id -> new Picker.Choice(id, id.equals(current) ? "in use" : ""));
    (name.isEmpty()
            ? desk.picker("Which model? Or type PROVIDER/MODEL", known).pickOrType()
            : Optional.of(name))
        .ifPresent(chat.conversation()::useModel);
  }

  private void worktree(String words) {
    if (words.isEmpty()) {
      desk.act("worktree_report", Json.object());
      return;
    }
    Settings settings = chat.agent.core().settings();
    set(
        "worktree",
        words.equals("toggle")
            ? String.valueOf(settings.get(settings.named("worktree")).equals(false))
            : words);
  }

  private void log(String words) {
    if (words.isEmpty()) {
      new LogBrowser(chat).open();
    } else {
      set(AgentSettings.LOG_LEVEL.key(), words.replaceFirst("^level\\s+", ""));
    }
  }

  private void set(String key, String value) {
    desk.act("set_setting", Json.object().put("key", key).put("value", value));
  }

  private void cost() {
    Usage usage = chat.conversation().session().usage();
    chat.screen.print(
        Screen.PLAIN,
        Units.count(usage.requests(), "request")
            + ". Tokens: "
            + usage.summary()
            + "; "
            + Units.number(usage.cachedTokens())
            + " of those sent were cached."
            + (usage.costUsd() == null
                ? " The setting `models` can give this model's price."
                : ""));
  }

  private void compact() {
    if (chat.attendant.attend(chat.conversation()::compact, _ -> {}) == 0) {
      chat.screen.print(Screen.PLAIN, "There is nothing to summarize yet.");
    }
  }

  private void resume(String id) {
    Stream<Picker.Choice> earlier =
        chat.agent.sessions().recent(null, 500).stream()
            .filter(session -> !session.id().equals(chat.conversation().id()))
            .map(
                session ->
                    new Picker.Choice(
                        session.id(),
                        session.updatedAt().toString().substring(0, 10) + " · " + session.title()));
    (id.isEmpty() ? desk.picker("Go on with which conversation?", earlier).pick() : Optional.of(id))
        .ifPresent(chat::resume);
  }
}
