package dev.selvedge.agent.tui;

import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.loop.AgentSettings;
import dev.selvedge.agent.loop.Toolbox;
import dev.selvedge.agent.model.Usage;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Tool.NoInput;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Shape;
import dev.selvedge.formats.text.Shell;
import dev.selvedge.formats.text.Spelling;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.dispatch.Listing;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The commands that begin with a slash. Given words, several run the command line of that name. */
final class SlashCommands {
  private record Entry(String help, Consumer<String> action) {}

  private final Chat chat;
  private final SequencedMap<String, Entry> entries = new LinkedHashMap<>();

  SlashCommands(Chat chat) {
    this.chat = chat;
    add("model", "Change the model", this::model);
    add("tools", "Browse the tools that the model has", _ -> tools());
    add("skills", "Find a skill for some words, and load it", this::skills);
    add(
        "mcp",
        "Test an MCP server; or add, list, remove",
        words ->
            pickOrRun(
                List.of("mcp"),
                words,
                "list_mcp_servers",
                "servers",
                "Test which server?",
                "test"));
    add(
        "plugins",
        "Turn a plugin on or off; or install, search, info, remove",
        words ->
            pickOrRun(
                List.of("plugins"),
                words,
                "list_plugins",
                "plugins",
                "Turn which on or off?",
                "toggle"));
    add("profile", "Show the profile; or use, create, rename, export, delete", this::profile);
    add("profiles", "Switch to another profile", _ -> profiles());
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
        _ -> chat.show(chat.call("undo_edits", new NoInput()).view().get()));
    add("resume", "Go on with an earlier conversation", this::resume);
    add("new", "Start a new conversation", _ -> chat.startOver());
    add("memory", "Show what the agent remembers", _ -> command(List.of("agent", "memory"), ""));
    add(
        "config",
        "Show or change settings",
        words -> command(List.of("config"), words.isEmpty() ? "show" : words));
    add(
        "help",
        "List these commands",
        _ ->
            chat.show(
                new View()
                    .table(
                        List.of(),
                        List.copyOf(help().entrySet()),
                        entry ->
                            List.of(
                                Tone.CODE.of("/" + entry.getKey()),
                                Tone.PLAIN.of(entry.getValue())))));
    add("quit", "Leave", _ -> chat.leave(null));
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
    String name = Map.of("exit", "quit", "clear", "new").getOrDefault(halves[0], halves[0]);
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

  private void command(List<String> start, String words) {
    List<String> line = Stream.concat(start.stream(), Shell.split(words).stream()).toList();
    chat.screen.printLaidOut(
        chat.attendant.attend((_, _) -> chat.host.run(line, chat.screen.width() - 1), _ -> {}));
  }

  private Picker picker(String title, Stream<Picker.Choice> choices) {
    return new Picker(chat.screen, title, choices.toList());
  }

  private void pickOrRun(
      List<String> start,
      String words,
      String listing,
      String field,
      String question,
      String verb) {
    JsonNode items =
        words.isEmpty() ? chat.call(listing, new NoInput()).structured().path(field) : Json.array();
    if (items.isEmpty()) {
      command(start, words.isEmpty() ? "list" : words);
      return;
    }
    picker(
            question,
            items
                .valueStream()
                .map(
                    item ->
                        new Picker.Choice(
                            item.path("name").asString(),
                            Stream.of("state", "target", "description")
                                .map(each -> item.path(each).asString(""))
                                .filter(text -> !text.isEmpty())
                                .collect(joining(" · ")))))
        .pick()
        .ifPresent(name -> command(start, verb + " " + Shell.quote(name)));
  }

  private void model(String name) {
    String current = chat.conversation().model().id();
    Stream<Picker.Choice> known =
        Stream.concat(Stream.of(current), chat.agent.models().suggestions().stream())
            .distinct()
            .map(id -> new Picker.Choice(id, id.equals(current) ? "in use" : ""));
    (name.isEmpty()
            ? picker("Which model? Or type PROVIDER/MODEL", known).pickOrType()
            : Optional.of(name))
        .ifPresent(chat.conversation()::useModel);
  }

  private void tools() {
    Toolbox toolbox = chat.conversation().toolbox();
    List<Listing> listed = toolbox.listed();
    List<Listing> all = Stream.concat(listed.stream(), toolbox.all().stream()).distinct().toList();
    picker(
            listed.size()
                + " tools are listed to the model, and it can find "
                + (all.size() - listed.size())
                + " more",
            all.stream()
                .map(
                    each ->
                        new Picker.Choice(
                            each.tool().name(),
                            each.toolset()
                                + (listed.contains(each) ? " · " : " · by search · ")
                                + each.tool().description())))
        .pick()
        .flatMap(name -> all.stream().filter(each -> each.tool().name().equals(name)).findFirst())
        .ifPresent(
            each ->
                chat.show(
                    new View()
                        .line(
                            Tone.STRONG.of(each.tool().name()),
                            Tone.FAINT.of(
                                "  " + each.toolset() + ", " + Shape.nameOf(each.tool().effect())))
                        .line(each.tool().description())));
  }

  private void skills(String words) {
    JsonNode found =
        words.isEmpty()
            ? chat.call("list_skills", Json.object().put("limit", 2_000))
                .structured()
                .path("skills")
            : chat.call("find_skill", Json.object().put("query", words))
                .structured()
                .path("candidates");
    if (found.isEmpty()) {
      chat.screen.print(Screen.PLAIN, "No skill fits. `selvedge skills add starter` adds more.");
      return;
    }
    picker(
            "Load which skill?",
            found
                .valueStream()
                .map(
                    skill ->
                        new Picker.Choice(
                            skill.path("source").asString() + "@" + skill.path("skill").asString(),
                            skill.path("description").asString(""))))
        .pick()
        .ifPresent(
            name ->
                chat.say(
                    "Load the skill "
                        + name
                        + " with use_skill, and follow it"
                        + (words.isEmpty() ? " in what I ask next." : " for this: " + words)));
  }

  private void profile(String words) {
    if (words.isEmpty()) {
      chat.show(
          new View()
              .line(
                  Tone.PLAIN.of("This profile's home is "),
                  Tone.STRONG.of(chat.agent.core().home().folder().toString()))
              .hint("Switch", "/profiles"));
    } else if (words.matches("(use|switch)\\s.*")) {
      switchTo(words.replaceFirst("\\w+\\s+", ""));
    } else {
      command(List.of("profile"), words);
    }
  }

  private void profiles() {
    Environment environment = chat.agent.core().environment();
    picker(
            "Switch to which profile?",
            Home.profiles(environment).stream()
                .map(
                    name ->
                        new Picker.Choice(
                            name,
                            Home.locate(environment, name).equals(chat.agent.core().home())
                                ? "in use"
                                : "")))
        .pick()
        .ifPresent(this::switchTo);
  }

  private void switchTo(String profile) {
    List<String> profiles = Home.profiles(chat.agent.core().environment());
    if (!profiles.contains(profile)) {
      throw ToolError.notFound(
          "There is no profile '"
              + profile
              + "'."
              + Spelling.suggest(profile, profiles)
              + " `/profile create NAME` makes one.");
    }
    chat.leave(profile);
  }

  private void worktree(String words) {
    if (words.isEmpty()) {
      chat.show(chat.call("worktree_report", new NoInput()).view().get());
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
    String key = AgentSettings.LOG_LEVEL.key();
    if (words.isEmpty()) {
      Settings settings = chat.agent.core().settings();
      LogView.open(
          chat.screen,
          chat.agent.journal().file(),
          settings.get(AgentSettings.LOG_LEVEL),
          level -> settings.set(AgentSettings.LOG_LEVEL, level.name()));
    } else {
      set(key, words.replaceFirst("^level\\s+", ""));
    }
  }

  private void set(String key, String value) {
    chat.show(
        chat.call("set_setting", Json.object().put("key", key).put("value", value)).view().get());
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
    (id.isEmpty() ? picker("Go on with which conversation?", earlier).pick() : Optional.of(id))
        .ifPresent(chat::resume);
  }
}
