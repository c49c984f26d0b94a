package dev.selvedge.tui;

import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.DisplaySettings;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.runtime.dispatch.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What slash commands work with: tools and command lines run as the person, and their answers. */
record SlashCommandContext(
    Screen screen,
    CommandLineAccess host,
    TurnRunner turnRunner,
    Supplier<Conversation> conversation) {
  ListBrowser browser(String title, BrowserRows rows) {
    return browser(() -> title, rows);
  }

  ListBrowser browser(Supplier<String> title, BrowserRows rows) {
    return new ListBrowser(screen, host, title, rows)
        .fullScreen(conversation.get().agent().core().settings().get(DisplaySettings.FULL_SCREEN));
  }

  Picker picker(String title, Stream<Picker.Choice> choices) {
    return new Picker(screen, title, choices.toList());
  }

  boolean agrees(String question) {
    screen.print(Screen.WARNING, question);
    return turnRunner
        .question()
        .choose("Go ahead?", Stream.of("no", "yes").map(Picker.Choice::of).toList())
        .filter("yes"::equals)
        .isPresent();
  }

  Optional<String> ask(String question) {
    return Picker.typeLine(screen, question, false);
  }

  Optional<String> askUnseen(String question) {
    return Picker.typeLine(screen, question, true);
  }

  /** Runs a command line, whose output shows as it comes and whose input is what is typed. */
  void command(String line) {
    List<String> words = ShellQuoting.split(line);
    CommandStdin typed = new CommandStdin();
    turnRunner.attend((_, cancellation) -> run(words, typed, cancellation), typed::add);
    typed.unread().forEach(turnRunner.draft()::keep);
  }

  /** A command that is stopped is left behind, and its last words must not turn up later. */
  private boolean run(List<String> words, CommandStdin typed, Cancellation cancellation) {
    Consumer<String> printed =
        text -> {
          if (!cancellation.isCancelled()) {
            turnRunner.print(text);
          }
        };
    try {
      return cancellation.await(
          () -> {
            host.run(words, screen.width() - 1, typed, printed);
            return true;
          });
    } catch (ToolError e) {
      throw cancellation.isCancelled() ? new ToolError(e.code(), "The command was stopped.", e) : e;
    }
  }

  /** Calls a tool that asks nothing, from any thread, with nothing shown meanwhile. */
  JsonNode query(String tool, ObjectNode input) {
    return call(tool, input, Progress.NONE).structured();
  }

  /** As {@link #query}, for words that are still being typed, and so are not to be kept. */
  JsonNode browse(String tool, ObjectNode input) {
    return conversation.get().browseAsOwner(tool, input).orThrow().structured();
  }

  /** As {@link #query}, for the result as a person is shown it. */
  View viewOf(String tool, ObjectNode input) {
    return call(tool, input, Progress.NONE).view().get();
  }

  /** Calls a tool, which the person can cancel, and shows the result. */
  void act(String tool, ObjectNode input) {
    show(call(tool, input).view().get());
  }

  /** As {@link #act}, and shows nothing. */
  Result.Success call(String tool, ObjectNode input) {
    return turnRunner.attend(
        (_, cancellation) -> call(tool, input, turnRunner.progress(cancellation)),
        turnRunner.draft()::keep);
  }

  void show(View view) {
    screen.printLaidOut(host.layOut(view, screen.width() - 1));
  }

  private Result.Success call(String tool, ObjectNode input, Progress progress) {
    return conversation.get().callAsOwner(tool, input, progress).orThrow();
  }
}
