package dev.selvedge.tui;

import dev.selvedge.agent.loop.AgentSettings;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.PromptCommands;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.Content;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.home.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The commands that begin with a slash. Given words, several run the command line of that name. */
final class SlashCommands {
  private record Entry(String help, Consumer<String> action) {}

  private final TerminalChat chat;
  private final SlashCommandContext context;
  private final SequencedMap<String, Entry> entries = new LinkedHashMap<>();

  SlashCommands(TerminalChat chat) {
    this.chat = chat;
    this.context = chat.context;
    add("model", "Change the model", this::model);
    add(
        "tools",
        "Browse the tools that the model has",
        _ -> new ToolBrowser(context, chat.conversation().toolbox()).open());
    add(
        "skills",
        "Find, load and add skills; discover browses remote ones",
        words -> new SkillBrowser(context, chat).open(words));
    add(
        "mcp",
        "Browse MCP servers; or search, add, login, doctor, remove",
        words -> new McpBrowsers(context).open(words));
    add(
        McpBrowsers.TOKEN_COMMAND,
        "Store an MCP server's bearer token: set SERVER",
        words -> new McpBrowsers(context).setToken(words));
    add(
        "plugins",
        "Browse plugins; or search, install, enable, disable",
        words -> new PluginBrowsers(context).open(words));
    add(
        "profile",
        "Show the profile; or use, show, create, export",
        words -> new ProfileBrowser(context, chat).command(words));
    add(
        "profiles",
        "Browse the profiles, and switch to one",
        _ -> new ProfileBrowser(context, chat).open(chat.profile()));
    add(
        "worktree",
        "Report on the worktree; on, off or toggle for later conversations",
        this::worktree);
    add("log", "Follow the log; or set its level", this::log);
    add("cost", "Show the tokens and cost so far", _ -> cost());
    add("compact", "Summarize the conversation to make room", _ -> compact());
    add(
        "undo",
        "Undo the file edits of the last turn",
        _ -> context.act("undo_edits", Json.object()));
    add("diff", "Show the uncommitted changes", _ -> diff());
    add("plan", "Plan without changing anything; words after it are the task", this::plan);
    add("mode", "Choose edit, review or plan", this::mode);
    add("resume", "Go on with an earlier conversation", this::resume);
    add("new", "Start a new conversation", _ -> chat.startOver());
    add("memory", "Show what the agent remembers", _ -> context.command("agent memory"));
    add(
        "config",
        "Show or change settings",
        words -> context.command("config " + (words.isEmpty() ? "show" : words)));
    add(
        "help",
        "List these commands",
        _ ->
            context.show(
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
    chat.conversation().hooks().commands().forEach(help::putIfAbsent);
    new PromptCommands(chat.conversation()).help().forEach(help::putIfAbsent);
    return help;
  }

  /** The commands, and the catalog's first skills. */
  Map<String, String> completions() {
    Map<String, String> all = help();
    for (JsonNode skill :
        chat.conversation()
            .browseAsOwner("list_skills", Json.object().put("limit", 2_000))
            .structured()
            .path("skills")) {
      if (skill.path("skill").asString("").matches("[\\w-]+")) {
        all.putIfAbsent(skill.path("skill").asString(), "A skill");
      }
    }
    return all;
  }

  void run(String line, List<Content> images) {
    String[] halves = (line + " ").split("\\s", 2);
    String name =
        Map.of("exit", "quit", "clear", "new", "logs", "log").getOrDefault(halves[0], halves[0]);
    Entry entry = entries.get(name);
    String words = halves[1].strip();
    Conversation conversation = chat.conversation();
    if (entry != null) {
      entry.action().accept(words);
    } else if (conversation.hooks().commands().containsKey(name)) {
      attend((listener, cancellation) -> conversation.command(name, words, listener, cancellation))
          .ifPresent(text -> chat.screen.print(Screen.PLAIN, text));
    } else {
      chat.say(
          attend(
                  (listener, cancellation) ->
                      new PromptCommands(conversation).expand(name, words, listener, cancellation))
              .orElseThrow(
                  () ->
                      ToolError.notFound(
                          "There is no command or skill /"
                              + name
                              + "."
                              + DidYouMean.suggest(name, help().keySet())
                              + " /help lists the commands."))
              .with(images));
    }
  }

  private <T> T attend(BiFunction<Consumer<TurnEvent>, Cancellation, T> work) {
    return chat.turnRunner.attend(work, chat.turnRunner.draft()::keep);
  }

  private void diff() {
    String diff = context.call("workspace_diff", Json.object()).text();
    chat.screen.print(
        CodeHighlighter.lines(
            diff.isEmpty() ? "Nothing has changed since the last commit." : diff, "diff"));
  }

  private void plan(String task) {
    chat.useMode(WorkspaceTools.Mode.PLAN);
    if (!task.isEmpty()) {
      chat.say(chat.attach(task));
    }
  }

  private void mode(String name) {
    Stream<Picker.Choice> modes =
        Stream.of(
            new Picker.Choice("edit", "edits files without asking"),
            new Picker.Choice("review", "asks before each edit, with its diff"),
            new Picker.Choice("plan", "changes nothing"));
    (name.isEmpty() ? context.picker("Which mode?", modes).pick() : Optional.of(name))
        .map(ConversationOptions::modeNamed)
        .ifPresent(chat::useMode);
  }

  private void model(String name) {
    String current = chat.conversation().model().id();
    Stream<Picker.Choice> known =
        Stream.concat(Stream.of(current), chat.agent.models().suggestions().stream())
            .distinct()
            .map(id -> new Picker.Choice(id, id.equals(current) ? "in use" : ""));
    (name.isEmpty()
            ? context.picker("Which model? Or type PROVIDER/MODEL", known).pickOrType()
            : Optional.of(name))
        .ifPresent(chat.conversation()::useModel);
  }

  private void worktree(String words) {
    if (words.isEmpty()) {
      context.act("worktree_report", Json.object());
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
    context.act("set_setting", Json.object().put("key", key).put("value", value));
  }

  private void cost() {
    TokenUsageTotals usage = chat.conversation().session().usage();
    chat.screen.print(
        Screen.PLAIN,
        Units.count(usage.requests(), "request")
            + ". Tokens: "
            + usage.summary()
            + "; "
            + Units.number(usage.cachedTokens())
            + " of those sent were cached."
            + (usage.costUsd() == null ? " `selvedge agent models` fetches prices." : ""));
  }

  private void compact() {
    if (attend(chat.conversation()::compact) == 0) {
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
    (id.isEmpty()
            ? context.picker("Go on with which conversation?", earlier).pick()
            : Optional.of(id))
        .ifPresent(chat::resume);
  }
}
