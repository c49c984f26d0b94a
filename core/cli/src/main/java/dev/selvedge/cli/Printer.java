package dev.selvedge.cli;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.cli.terminal.ViewRenderer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.Result;

/** Prints results to stdout and failures to stderr, as JSON or for a person. */
public record Printer(Terminal terminal, boolean json) {
  /** Returns the exit code. */
  public int print(Result.Success result) {
    if (json) {
      terminal.printJson(result.structured());
    } else {
      terminal.show(result.view().get());
    }
    return result.shortfall().map(this::fail).orElse(0);
  }

  /** Prints what a hand-written command has to say. */
  public void print(Record output, View view) {
    if (json) {
      terminal.printJson(Json.tree(output));
    } else {
      terminal.show(view);
    }
  }

  /** Returns the exit code. */
  public int fail(ErrorDocument failure) {
    if (json) {
      terminal.err().println(Json.compact(failure));
    } else {
      terminal
          .err()
          .println(
              ViewRenderer.paint(Tone.BAD.of("error: "), terminal.colorsErrors())
                  + failure.error().message());
    }
    return failure.code().exitCode();
  }
}
