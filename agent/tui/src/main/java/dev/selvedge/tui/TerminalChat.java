package dev.selvedge.tui;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Attachments;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.DisplaySettings;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.agent.loop.UserInput;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.Content;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.runtime.home.Home;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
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
  private final List<String> commandsRun = new ArrayList<>();
  private final Queue<String> queuedCommands = new ArrayDeque<>();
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
              screen,
              folder.resolve("history"),
              commands::completions,
              this::conversation,
              this::useMode);
      greet();
      takeTypedEarly(composer);
      composer.onceShown(
          () -> {
            conversation.prepareModel();
            conversation.prepareTools();
          });
      while (!leaving) {
        conversation.takeNotices().forEach(notice -> screen.print(Screen.WARNING, notice));
        screen.print(List.of(status()));
        String command = queuedCommands.poll();
        if (command != null) {
          screen.print(Screen.CODE, "› " + command);
          take(command, List.of());
          continue;
        }
        composer
            .read(turnRunner.draft().takeAll())
            .ifPresentOrElse(text -> take(text, composer.imagesIn(text)), () -> leaving = true);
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

  private void takeTypedEarly(PromptEditor composer) {
    String typed = screen.takeTypedEarly();
    if (EarlyInput.mayBeCut(typed)) {
      screen.print(
          Screen.WARNING,
          "The terminal may have cut this long line while Selvedge loaded. Paste it again.");
    }
    if (!typed.isBlank()) {
      turnRunner.draft().keep(typed.stripTrailing() + (typed.endsWith(" ") ? " " : ""));
      if (EarlyInput.wasEntered(typed)) {
        composer.pressEnter();
      }
    }
  }

  private static boolean isSlashCommand(String text) {
    return text.strip().matches("(?s)/[\\w:-]+(\\s.*)?");
  }

  private static boolean isShellCommand(String text) {
    return text.startsWith("!") && !text.substring(1).isBlank();
  }

  /** A command that is entered during a turn is no message for the model, and waits for the end. */
  private void steer(String text) {
    if (isSlashCommand(text) || isShellCommand(text)) {
      queuedCommands.add(text);
    } else {
      conversation.steer(text);
    }
  }

  private void take(String text, List<Content> images) {
    try {
      if (isSlashCommand(text)) {
        commands.run(text.strip().substring(1), images);
      } else if (isShellCommand(text)) {
        runCommand(text.substring(1).strip());
      } else if (!text.isBlank()) {
        say(attach(text).with(images));
      }
    } catch (RuntimeException e) {
      screen.print(Screen.BAD, CredentialRedactor.redact(ExceptionMapper.explain(e).getMessage()));
    }
  }

  UserInput attach(String text) {
    UserInput input = Attachments.ofPerson(conversation).addTo(new UserInput(text));
    input
        .attached()
        .lines()
        .filter(line -> line.matches("<file path=\".*\">"))
        .forEach(
            line ->
                screen.print(
                    Screen.FAINT, "  attached " + line.replaceAll("^<file path=\"|\">$", "")));
    return input;
  }

  /** The model reads the command and its output with the next message. */
  private void runCommand(String command) {
    Result result =
        turnRunner.attend(
            (_, cancellation) ->
                conversation.runAsOwner(command, turnRunner.progress(cancellation)),
            turnRunner.draft()::keep);
    screen.print(result.text().lines().map(line -> Screen.line(Screen.PLAIN, line)).toList());
    commandsRun.add(
        "<command-that-the-user-ran>\n$ "
            + CredentialRedactor.redact(command)
            + "\n"
            + result.text()
            + "\n</command-that-the-user-ran>");
  }

  void useMode(WorkspaceTools.Mode mode) {
    conversation.useMode(mode);
    turnRunner.askForEditsAgain();
  }

  /**
   * Lines that are entered too late to steer a turn begin the next, or else return to the prompt.
   */
  void say(UserInput first) {
    try {
      for (Optional<UserInput> input = Optional.of(first); input.isPresent(); ) {
        input = after(takeTurn(input.get()));
      }
    } finally {
      conversation.takeSteering().forEach(turnRunner.draft()::keep);
    }
  }

  private TurnOutcome.Stop takeTurn(UserInput input) {
    UserInput whole = input.with(String.join("\n\n", commandsRun));
    commandsRun.clear();
    screen.blank();
    TurnOutcome.Stop stop =
        turnRunner
            .attend(
                (listener, cancellation) ->
                    conversation.say(whole, listener.andThen(this::noteSpending), cancellation),
                this::steer)
            .stop();
    screen.print(Screen.WARNING, stop.explanation());
    return stop;
  }

  private Optional<UserInput> after(TurnOutcome.Stop stop) {
    if (stop == TurnOutcome.Stop.CANCELLED) {
      queuedCommands.forEach(turnRunner.draft()::keep);
      queuedCommands.clear();
      return Optional.empty();
    }
    List<String> late = conversation.takeSteering();
    if (!late.isEmpty()) {
      return Optional.of(attach(String.join("\n", late)));
    }
    return stop == TurnOutcome.Stop.END_TURN && conversation.mode() == WorkspaceTools.Mode.PLAN
        ? offerPlan()
        : Optional.empty();
  }

  /** Other words than a choice go on with the planning. */
  private Optional<UserInput> offerPlan() {
    String answer =
        turnRunner
            .question()
            .chooseOrSay(
                "Carry out this plan?",
                List.of(
                    new Picker.Choice("no", "go on planning"),
                    new Picker.Choice("yes", "and edit freely"),
                    new Picker.Choice("review", "yes, and ask before each edit")))
            .orElse("no");
    if (answer.equals("yes") || answer.equals("review")) {
      screen.print(Screen.FAINT, "The plan is approved.");
      useMode(answer.equals("yes") ? WorkspaceTools.Mode.EDIT : WorkspaceTools.Mode.REVIEW);
      return Optional.of(new UserInput("I approve the plan, and plan mode is off. Carry it out."));
    }
    return answer.equals("no") ? Optional.empty() : Optional.of(attach(answer));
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
      parts.add(
          spent.window() > 0
              ? 100L * spent.contextTokens() / spent.window() + "% of context"
              : Units.count(spent.contextTokens(), "token") + " of context");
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
        "/help · @file attaches · !command runs · Shift-Tab changes mode · Ctrl-D quits");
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
    commandsRun.clear();
    greet();
  }

  void leave() {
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
      leave();
    }
  }
}
