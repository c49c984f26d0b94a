package dev.selvedge.cli;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.ShellQuoting;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

/** Prints a completion script made from the command tree. */
final class CompletionCommand implements Callable<Integer> {
  static final CustomCommand DECLARATION =
      CustomCommand.of(
          "completion",
          "Print a shell completion script.",
          CompletionCommand::new,
          "completion bash >> ~/.bashrc",
          "completion fish > ~/.config/fish/completions/selvedge.fish");

  private enum Dialect {
    BASH,
    ZSH,
    FISH
  }

  @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish")
  private Dialect shell = Dialect.BASH;

  private final Invocation invocation;

  private CompletionCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    CommandLine root = new CommandTree(invocation, Wiring.commands()).buildAll();
    invocation
        .terminal()
        .out()
        .println(
            switch (shell) {
              case BASH, ZSH -> AutoComplete.bash("selvedge", root);
              case FISH -> fish(root, "true").collect(joining("\n"));
            });
    return 0;
  }

  private static Stream<String> fish(CommandLine command, String reached) {
    Map<String, CommandLine> children = command.getSubcommands();
    String here =
        children.isEmpty()
            ? reached
            : reached
                + "; and not __fish_seen_subcommand_from "
                + String.join(" ", children.keySet());
    String start = "complete -c selvedge -n " + ShellQuoting.quote(here);
    Stream<String> options =
        command.getCommandSpec().options().stream()
            .map(OptionSpec::longestName)
            .filter(name -> name.startsWith("--"))
            .map(name -> start + " -l " + name.substring(2));
    Stream<String> below =
        children.entrySet().stream()
            .flatMap(
                child ->
                    Stream.concat(
                        Stream.of(
                            start
                                + " -f -a "
                                + child.getKey()
                                + " -d "
                                + ShellQuoting.quote(
                                    String.join(
                                        " ",
                                        child
                                            .getValue()
                                            .getCommandSpec()
                                            .usageMessage()
                                            .description()))),
                        fish(
                            child.getValue(),
                            reached + "; and __fish_seen_subcommand_from " + child.getKey())));
    return Stream.concat(options, below);
  }
}
