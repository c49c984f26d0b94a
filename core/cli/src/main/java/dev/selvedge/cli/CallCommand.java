package dev.selvedge.cli;

import dev.selvedge.api.Caller;
import dev.selvedge.runtime.dispatch.Result;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs any tool by name. */
final class CallCommand implements Callable<Integer> {
  static final CustomCommand DECLARATION =
      CustomCommand.of(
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

  // A tool that stops for confirmation names one of these two flags as the next step.
  @Option(
      names = {"--confirm", "--yes", "-y"},
      description = "Agree to a disruptive change; the same as \"confirm\": true")
  private boolean confirm;

  @Option(
      names = "--confirmation",
      paramLabel = "CODE",
      description = "The code from a write's first step; the same as \"confirmation\": CODE")
  private String confirmation = "";

  private final Invocation invocation;

  private CallCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    JsonNode arguments = JsonArgument.read(input, "The input", invocation);
    if (arguments instanceof ObjectNode fields) {
      if (confirm) {
        fields.put(hasField("yes") ? "yes" : "confirm", true);
      }
      if (!confirmation.isEmpty()) {
        fields.put("confirmation", confirmation);
      }
    }
    Result.Success result = invocation.call(tool, arguments);
    invocation.terminal().printJson(result.structured());
    return result.shortfall().map(invocation.printer()::fail).orElse(0);
  }

  private boolean hasField(String name) {
    return invocation
        .core()
        .dispatcher()
        .registry()
        .find(tool)
        .filter(listing -> listing.inputSchema(Caller.owner()).path("properties").has(name))
        .isPresent();
  }
}
