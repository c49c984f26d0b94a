package dev.selvedge.cli.agent;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.agent.model.ModelSetup;
import dev.selvedge.agent.store.Session;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.runtime.Core;
import dev.selvedge.tui.Screen;
import dev.selvedge.tui.TerminalChat;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts the terminal UI, or takes one turn for a script. */
public final class AgentCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "agent",
          "Work with the terminal agent.",
          AgentCommand::new,
          "agent setup",
          "agent --worktree",
          "agent -p \"why does the build fail?\" ",
          "agent --continue");

  @Option(
      names = {"-p", "--prompt"},
      paramLabel = "PROMPT",
      description = "Take one turn and exit; - reads standard input")
  private @Nullable String prompt;

  @Option(names = "--stream", description = "With -p, print each event as a line of JSON")
  private boolean stream;

  @Option(
      names = {"-r", "--resume", "--session"},
      paramLabel = "ID",
      description = "Go on with this conversation")
  private @Nullable String resume;

  @Option(
      names = {"-c", "--continue"},
      description = "Go on with the last conversation in this folder")
  private boolean last;

  @Mixin private AgentOptions options = new AgentOptions();

  private final Invocation invocation;

  private AgentCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Agent agent = new Agent(invocation.core());
    Path folder = invocation.core().environment().workingFolder();
    if (last && resume == null) {
      resume =
          agent.sessions().recent(folder.toString(), 1).stream()
              .findFirst()
              .map(Session::id)
              .orElseThrow(
                  () ->
                      ToolError.notFound(
                          "No conversation was held in this folder. `selvedge agent sessions list`"
                              + " shows the others."));
    }
    UserPrompter person = invocation.person();
    ConversationOptions opening =
        new ConversationOptions("cli", folder, person, options.model, resume, options.limits());
    if (prompt != null) {
      return new NonInteractiveTurn(invocation, stream)
          .take(
              agent,
              opening,
              prompt.equals("-") ? invocation.readStandardInput() : prompt,
              prompt.equals("-"));
    }
    if (!invocation.canAsk() || !invocation.terminal().isOutputShown()) {
      throw new ToolError(
          ErrorCode.USAGE, "The agent's UI needs a terminal. Without one, give -p PROMPT.");
    }
    if (options.model == null
        && resume == null
        && invocation.core().settings().get(ModelSettings.DEFAULT).isBlank()) {
      invocation.terminal().leaveLaunchersPrompt();
      invocation.call(
          ModelSetup.NAME,
          new ModelSetup.Input(AgentSetupCommand.askForModel(invocation), false, false));
    }
    // The database opens while the terminal does. If it cannot, the conversation says so.
    CompletableFuture<?> _ = CompletableFuture.runAsync(invocation.core()::database);
    try (Screen screen =
        new Screen(
            invocation.terminal().colorsOutput(), invocation.terminal().takeLaunchersPrompt())) {
      Optional<TerminalChat> next =
          Optional.of(
              new TerminalChat(agent, screen, new InProcessCommandLine(invocation), opening));
      while (next.isPresent()) {
        // A profile that is left keeps no plugin, server or database open.
        try (Core _ = next.get().core()) {
          next = next.get().run();
        }
      }
    }
    return 0;
  }
}
