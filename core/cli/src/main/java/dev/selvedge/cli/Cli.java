package dev.selvedge.cli;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.team.TeamServerConfig;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import dev.selvedge.runtime.dispatch.RemoteFailure;
import dev.selvedge.runtime.home.Home;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line, and turns every way of failing into a message and an exit code. */
public final class Cli {
  private final Environment environment;
  private final Terminal terminal;
  private final List<NamedToolset> parts;
  private final List<CustomCommand> handwritten;

  public Cli(
      Environment environment,
      Terminal terminal,
      List<NamedToolset> parts,
      List<CustomCommand> handwritten) {
    this.environment = environment;
    this.terminal = terminal;
    this.parts = parts;
    this.handwritten = handwritten;
  }

  public int run(List<String> arguments) {
    return run(
        arguments,
        (options, printer) -> {
          configureLogging(options.verbose());
          try (Core core =
              new Core(
                  options.applyTo(environment),
                  Home.locate(environment, options.profile()),
                  parts)) {
            core.dispatcher().relayTo(new TeamServerConfig(core)::server);
            return execute(new Invocation(core, terminal, printer, options), arguments);
          }
        });
  }

  /** Runs a command line on a core that is running already. */
  public int runOn(Core core, List<String> arguments) {
    return run(
        arguments,
        (options, printer) -> execute(new Invocation(core, terminal, printer, options), arguments));
  }

  private interface Action {
    int run(GlobalOptions options, Printer printer) throws Exception;
  }

  private int run(List<String> arguments, Action action) {
    Printer printer = new Printer(terminal, !terminal.isOutputShown());
    try {
      GlobalOptions options = GlobalOptions.takeFrom(arguments, environment);
      printer = new Printer(terminal, options.json().orElse(printer.json()));
      try {
        return action.run(options, printer);
      } finally {
        terminal.leaveLaunchersPrompt();
      }
    } catch (Invocation.CallFailed failed) {
      return printer.fail(failed.document());
    } catch (RemoteFailure failed) {
      return printer.fail(failed.document());
    } catch (ParameterException e) {
      return printer.fail(ErrorDocument.of(misuse(e)));
    } catch (Exception | StackOverflowError | OutOfMemoryError e) {
      return printer.fail(ErrorDocument.of(ExceptionMapper.explain(e)));
    }
  }

  private int execute(Invocation invocation, List<String> typed) throws Exception {
    CommandTree tree = new CommandTree(invocation, handwritten);
    List<String> arguments = tree.withOwnVerb(invocation.options().rest());
    Optional<Integer> exit =
        tree.lacks(arguments) ? new PluginCommand(invocation).run(typed) : Optional.empty();
    if (exit.isPresent()) {
      return exit.get();
    }
    CommandLine root = tree.buildFor(arguments);
    ParseResult parsed = root.parseArgs(arguments.toArray(String[]::new));
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine command = path.getLast();
    if (path.stream().noneMatch(CommandLine::isUsageHelpRequested)
        && command.getCommandSpec().userObject() instanceof Callable<?> action) {
      return (Integer) action.call();
    }
    CommandLine.Help.Ansi ansi =
        terminal.colorsOutput() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF;
    terminal
        .out()
        .print(
            command
                .setUsageHelpWidth(Math.clamp(terminal.columns(), 60, 110))
                .getUsageMessage(ansi));
    terminal.out().flush();
    return 0;
  }

  private static ToolError misuse(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String problem = e.getMessage() + ".";
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String word = Texts.shorten(unmatched.getUnmatched().getFirst(), 80);
      if (word.startsWith("-")) {
        problem =
            "There is no option '"
                + word
                + "'."
                + DidYouMean.suggest(word, command.getCommandSpec().optionsMap().keySet())
                + adviceOnDashes(command);
      } else if (command.getSubcommands().isEmpty()) {
        problem = "'" + word + "' is one argument too many.";
      } else {
        problem = "There is no command '" + word + "'." + suggestCommand(command, word);
      }
    }
    return new ToolError(
        ErrorCode.USAGE,
        problem + " See `" + command.getCommandSpec().qualifiedName() + " --help`.");
  }

  /** A verb that was typed without its group is likelier than a misspelt word. */
  private static String suggestCommand(CommandLine command, String word) {
    List<String> within =
        command.getSubcommands().entrySet().stream()
            .filter(group -> group.getValue().getSubcommands().containsKey(word))
            .map(group -> "'" + group.getKey() + " " + word + "'")
            .toList();
    return within.isEmpty()
        ? DidYouMean.suggest(word, command.getSubcommands().keySet())
        : " Did you mean " + String.join(" or ", within) + "?";
  }

  /** A command that takes another program's words shows how in one of its examples. */
  private static String adviceOnDashes(CommandLine command) {
    return Arrays.stream(command.getCommandSpec().usageMessage().footer())
        .filter(example -> example.contains(" -- "))
        .findFirst()
        .map(
            example ->
                " If it is the program's, put -- before the program: `" + example.strip() + "`.")
        .orElse("");
  }

  /** Must run before any class asks for a logger, since the settings are read once. */
  private static void configureLogging(boolean verbose) {
    String prefix = "org.slf4j.simpleLogger.";
    System.setProperty(prefix + "defaultLogLevel", verbose ? "info" : "error");
    System.setProperty(prefix + "log.dev.selvedge", verbose ? "debug" : "warn");
    // The MCP client's failures reach their caller; the SDK's own lines could quote a secret.
    for (String logger :
        List.of(
            "io.modelcontextprotocol.client",
            "io.modelcontextprotocol.spec.McpClientSession",
            "reactor")) {
      System.setProperty(prefix + "log." + logger, "off");
    }
    System.setProperty(prefix + "showThreadName", "false");
    System.setProperty(prefix + "showLogName", String.valueOf(verbose));
  }
}
