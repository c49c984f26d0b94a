package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.plugins.manage.RunCommand;
import dev.selvedge.runtime.dispatch.Result;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Hands a command that is not built in to the plugin that has it, along with standard input. */
final class PluginCommand implements UserPrompter {
  private final Invocation invocation;
  private final Terminal terminal;
  private final Reader input;

  PluginCommand(Invocation invocation) {
    this.invocation = invocation;
    this.terminal = invocation.terminal();
    this.input = new InputStreamReader(terminal.in(), UTF_8);
  }

  /** The exit code, or empty if no plugin has the command. All words after it are the plugin's. */
  Optional<Integer> run(List<String> arguments) {
    List<String> rest = invocation.options().rest();
    String command = rest.getFirst();
    int at = arguments.indexOf(command);
    if (at > 0 && arguments.get(at - 1).equals("--profile")) {
      at += 1 + arguments.subList(at + 1, arguments.size()).indexOf(command);
    }
    boolean help = at > 0 && arguments.get(at - 1).equals("help");
    List<String> words =
        new ArrayList<>(
            help || at < 0
                ? rest.subList(1, rest.size())
                : arguments.subList(at + 1, arguments.size()));
    if (words.indexOf("--") == 0) {
      words.removeFirst();
    }
    return switch (invocation
        .core()
        .dispatcher()
        .call(
            Caller.owner(),
            RunCommand.NAME,
            Json.tree(new RunCommand.Input(command, words)),
            Progress.NONE,
            this)) {
      case Result.Failure failure ->
          failure.code() == ErrorCode.NOT_FOUND
              ? Optional.empty()
              : Optional.of(invocation.printer().fail(failure.document()));
      case Result.Success success -> {
        RunCommand.Output output = (RunCommand.Output) success.output();
        show(output.stdout());
        terminal.err().print(ControlCodes.strip(output.stderr()));
        terminal.err().flush();
        yield Optional.of(output.exitCode());
      }
    };
  }

  private void show(String text) {
    terminal.out().print(terminal.isOutputShown() ? ControlCodes.strip(text) : text);
    terminal.out().flush();
  }

  /** Only the plugin's wish for input is answered: a pipe must not agree to anything. */
  @Override
  public boolean canBeAsked() {
    return false;
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    if (!key.equals("line")) {
      return Optional.empty();
    }
    show(message);
    try {
      char[] buffer = new char[1 << 16];
      return Optional.of(
          Json.object().put("line", new String(buffer, 0, Math.max(0, input.read(buffer)))));
    } catch (IOException e) {
      throw ToolError.io("read standard input", e);
    }
  }
}
