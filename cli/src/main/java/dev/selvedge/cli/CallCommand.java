package dev.selvedge.cli;

import dev.selvedge.runtime.dispatch.Result;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** Runs any tool by name. */
final class CallCommand implements Callable<Integer> {
  static final Handwritten DECLARATION =
      Handwritten.of(
          "call",
          "Run any tool and print its output record.",
          CallCommand::new,
          "call find_skill '{\"query\": \"review a skill before trusting it\"}'",
          "call find_skill @task.json");

  @Parameters(index = "0", paramLabel = "TOOL", description = "A name from `selvedge tools`")
  private String tool = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "JSON",
      description = "Its input; @FILE reads a file, and - standard input")
  private String input = "{}";

  private final Invocation invocation;

  private CallCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Result.Success result =
        invocation.call(tool, JsonArgument.read(input, "The input", invocation));
    invocation.terminal().printJson(result.structured());
    return result.shortfall().map(invocation.printer()::fail).orElse(0);
  }
}
