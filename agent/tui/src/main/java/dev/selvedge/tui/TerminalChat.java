package dev.selvedge.tui;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.DisplaySettings;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import dev.selvedge.runtime.home.Home;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** The terminal UI: reads a message or a command, shows what comes of it, and reads the next. */
public final class TerminalChat {
  private static final int RECALLED_MESSAGES = 6;

  final Agent agent;
  final Screen screen;
  final TurnRunner turnRunner;
  final SlashCommandContext context;
  private final CommandLineAccess host;
  private final ConversationOptions opening;
  private final SlashCommands commands;
  private Conversation conversation;
  private TurnEvent.@Nullable Spent spent;
  private boolean leaving;
  private @Nullable TerminalChat next;

  /** The person in {@code wanted} is replaced by the one at the screen. */
  public TerminalChat(
      Agent agent, Screen screen, CommandLineAccess host, ConversationOptions wanted) {
    this.agent = agent;
    this.screen = screen;
    this.host = host;
    this.turnRunner = new TurnRunner(screen, agent.core().settings());
    this.context = new SlashCommandContext(screen, host, turnRunner, this::conversation);
    this.opening = wanted.with(turnRunner);
    this.conversation = agent.open(opening);
    this.commands = new SlashCommands(this);
  }

  /** Returns the UI of another profile, if the person left for one. */
  public Optional<TerminalChat> run() {
    try {
      Path folder = Folders.createPrivate(agent.core().home().folder().resolve(AgentToolset.NAME));
      PromptEditor composer =
          new PromptEditor(
              screen, folder.resolve("history"), commands::help, () -> conversation.folder());
      greet();
      conversation.prepareModel();
      conversation.prepareTools();
      while (!leaving) {
        conversation.takeNotices().forEach(notice -> screen.print(Screen.WARNING, notice));
        screen.print(List.of(status()));
        composer
            .read(turnRunner.draft().takeAll())
            .ifPresentOrElse(this::take, () -> leaving = true);
      }
    } finally {
      conversation.close();
      farewell(conversation);
    }
    return Optional.ofNullable(next);
  }

  public Core core() {
    return agent.core();
  }

  private void take(String text) {
    try {
      if (text.strip().matches("(?s)/[\\w:-]+(\\s.*)?")) {
        commands.run(text.strip().substring(1));
      } else if (!text.isBlank()) {
        say(text);
      }
    } catch (RuntimeException e) {
      screen.print(Screen.BAD, CredentialRedactor.redact(ExceptionMapper.explain(e).getMessage()));
    }
  }

  /** Lines that are entered too late to steer a turn begin the next. */
  void say(String first) {
    for (String text = first; !text.isEmpty(); ) {
      String message = text;
      screen.blank();
      TurnOutcome.Stop stop =
          turnRunner
              .attend(
                  (listener, cancellation) ->
                      conversation.say(message, listener.andThen(this::noteSpending), cancellation),
                  conversation::steer)
              .stop();
      screen.print(Screen.WARNING, stop.explanation());
      text = String.join("\n", conversation.takeSteering());
      if (stop == TurnOutcome.Stop.CANCELLED && !text.isEmpty()) {
        turnRunner.draft().keep(text);
        return;
      }
    }
  }

  private void noteSpending(TurnEvent event) {
    if (event instanceof TurnEvent.Spent latest) {
      spent = latest;
    }
  }

  private AttributedString status() {
    StringJoiner parts = new StringJoiner(" · ", "── ", " ").add(conversation.model().id());
    if (!profile().equals(Home.DEFAULT_PROFILE)) {
      parts.add("profile " + profile());
    }
    conversation.branch().ifPresent(parts::add);
    if (spent != null) {
      parts.add(100L * spent.contextTokens() / spent.window() + "% of context");
    }
    TokenUsageTotals usage = conversation.session().usage();
    if (usage.requests() > 0 && agent.core().settings().get(DisplaySettings.SHOW_COST)) {
      parts.add(usage.summary());
    }
    return screen.clip(
        Screen.line(
            Screen.FAINT, parts + "─".repeat(Math.max(0, screen.width() - 1 - parts.length()))));
  }

  private void greet() {
    screen.print(
        List.of(
            screen.clip(
                Screen.join(
                    Screen.line(Screen.STRONG, "Selvedge " + Version.CURRENT),
                    Screen.line(Screen.FAINT, "  " + conversation.folder())))));
    screen.print(
        Screen.FAINT,
        "/help lists commands · Alt-Enter adds a line · Ctrl-C stops a turn · Ctrl-D quits");
    screen.blank();
    int from = (int) Math.max(0, conversation.session().messages() - RECALLED_MESSAGES);
    for (Message message :
        conversation.session().messages() == 0
            ? List.<Message>of()
            : agent.sessions().messages(conversation.id(), from)) {
      if (message instanceof Message.User) {
        screen.print(Screen.CODE, "› " + Texts.shorten(message.text(), 500));
        screen.blank();
      } else if (message instanceof Message.Assistant) {
        MarkdownRenderer markdown = new MarkdownRenderer();
        markdown.add(message.text());
        screen.print(markdown.takeAll(screen.width() - 1));
      }
    }
  }

  private void farewell(Conversation left) {
    left.takeNotices().forEach(notice -> screen.print(Screen.WARNING, notice));
    if (left.session().messages() > 0) {
      screen.print(
          Screen.FAINT,
          "To go on with it: selvedge agent --resume "
              + left.id()
              + (profile().equals(Home.chosenProfile(core().environment()))
                  ? ""
                  : " --profile " + profile()));
    }
  }

  Conversation conversation() {
    return conversation;
  }

  void startOver() {
    replaceWith(conversation.startOver());
  }

  void resume(String id) {
    replaceWith(agent.open(opening.resuming(id)));
  }

  private void replaceWith(Conversation other) {
    conversation.close();
    farewell(conversation);
    conversation = other;
    spent = null;
    greet();
  }

  void limits() {
    leaving = true;
  }

  String profile() {
    Home home = core().home();
    return home.equals(Home.locate(core().environment(), Home.DEFAULT_PROFILE))
        ? Home.DEFAULT_PROFILE
        : String.valueOf(home.folder().getFileName());
  }

  /** This conversation goes on if none can be held there. */
  void switchTo(String profile) {
    context.query("show_profile", Json.object().put("name", profile));
    if (!profile.equals(profile())) {
      try {
        next = host.openProfile(profile, screen, opening, conversation.model().id());
      } catch (ToolError e) {
        throw new ToolError(
            e.code(),
            "The profile "
                + profile
                + " cannot be used yet. "
                + e.getMessage()
                + " Add --profile "
                + profile
                + " to that command.",
            e);
      }
      limits();
    }
  }
}
