package dev.selvedge.cli;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.cli.mcp.CachedHandshake;
import dev.selvedge.cli.terminal.ProgressBar;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.cli.terminal.TerminalPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.Result;
import java.io.IOException;
import java.util.Optional;

/** What a command is given: the core, the terminal, and calls made as the home's owner. */
public record Invocation(Core core, Terminal terminal, Printer printer, GlobalOptions options) {
  private static final int MAX_STANDARD_INPUT = 16 << 20;

  /** Carries a failed call, with its request id, to the place that reports it. */
  public static final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient ErrorDocument document;

    CallFailed(ErrorDocument document) {
      super(document.error().message());
      this.document = document;
    }

    public ErrorDocument document() {
      return document;
    }
  }

  /** Calls a tool with its input record or a tree, showing progress. A failure ends the command. */
  public Result.Success call(String tool, Object input) {
    try (ProgressBar progress =
        new ProgressBar(terminal, core.environment().clock(), progressStyle())) {
      return switch (core.dispatcher()
          .call(Caller.owner(), tool, Json.tree(input), progress, person())) {
        case Result.Success success -> success;
        case Result.Failure failure -> throw new CallFailed(failure.document());
      };
    } finally {
      core.dispatcher()
          .registry()
          .find(tool)
          .ifPresent(listing -> CachedHandshake.forgetAfter(listing, core.home()));
    }
  }

  /** Calls a tool, prints its result, and returns the exit code. */
  public int run(String tool, Object input) {
    return printer.print(call(tool, input));
  }

  public UserPrompter person() {
    return canAsk() ? new TerminalPrompter(terminal) : UserPrompter.ABSENT;
  }

  public boolean canAsk() {
    return terminal.isInteractive() && !options.nonInteractive();
  }

  /** Asks for something that must not show on the screen. Empty where nobody can be asked. */
  public Optional<String> askUnseen(String question) {
    return Optional.ofNullable(System.console())
        .filter(_ -> canAsk())
        .map(
            console -> {
              terminal.discardTypeAhead();
              return console.readPassword("%s: ", question);
            })
        .map(String::new);
  }

  public String readStandardInput() {
    try {
      return Texts.read(terminal.in(), MAX_STANDARD_INPUT, "Standard input");
    } catch (IOException e) {
      throw ToolError.io("read standard input", e);
    }
  }

  /** A program that reads JSON expects a failure to be all that is on stderr. */
  private ProgressBar.Style progressStyle() {
    if (options.quiet()) {
      return ProgressBar.Style.NONE;
    }
    if (terminal.isErrorShown()) {
      return ProgressBar.Style.BAR;
    }
    return printer.json() && !options.verbose() ? ProgressBar.Style.NONE : ProgressBar.Style.LINES;
  }
}
