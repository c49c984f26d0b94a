package dev.selvedge.cli;

import dev.selvedge.api.Command;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

/**
 * A command that needs more than a tool's declaration gives. It replaces a generated command of the
 * same words, and like one it does its work through the Dispatcher.
 *
 * @param factory makes a picocli-annotated action, which returns the exit code
 */
public record CustomCommand(Command command, Function<Invocation, Callable<Integer>> factory) {
  public static CustomCommand of(
      String words,
      String summary,
      Function<Invocation, Callable<Integer>> factory,
      String... examples) {
    return new CustomCommand(
        new Command(List.of(words.split(" ", -1)), summary, List.of(examples)), factory);
  }
}
