package dev.selvedge.cli.mcp;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Surface;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.team.TeamServerConfig;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.mcp.methods.ToolResultFormat;
import dev.selvedge.mcp.stdio.HandshakeCache;
import dev.selvedge.mcp.stdio.StdioLines;
import dev.selvedge.mcp.stdio.StdioServer;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.admin.CoreToolset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Serves MCP on standard input and output. */
public final class McpCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "mcp",
          "Serve MCP on standard input and output, for an agent's host to start.",
          invocation ->
              new McpCommand(
                  invocation,
                  () ->
                      StdioLines.open(
                          invocation.terminal().in(),
                          invocation.terminal().out(),
                          HandshakeCache.none())),
          "mcp",
          "mcp --toolsets skills,apps --allow-write");

  @Option(
      names = "--toolsets",
      split = ",",
      paramLabel = "NAME",
      description = "Offer only these; by default skills, and whatever else is set up")
  private List<String> toolsets = new ArrayList<>();

  @Option(names = "--allow-write", description = "Let the model change things outside Selvedge")
  private boolean allowWrite;

  @Option(
      names = "--results",
      paramLabel = "text|structured",
      description = "Send text alone, or structuredContent too; by default text to known hosts")
  private @Nullable ToolResultFormat results;

  private final Invocation invocation;
  private final Supplier<StdioLines> pipe;

  private McpCommand(Invocation invocation, Supplier<StdioLines> pipe) {
    this.invocation = invocation;
    this.pipe = pipe;
  }

  /** The same command, on a pipe that is open already. */
  public static CustomCommand on(StdioLines pipe) {
    return new CustomCommand(
        DECLARATION.command(), invocation -> new McpCommand(invocation, () -> pipe));
  }

  @Override
  public Integer call() {
    Core core = invocation.core();
    List<String> asked =
        toolsets.stream().map(String::strip).filter(name -> !name.isEmpty()).toList();
    Caller caller =
        Caller.localModel(
            Surface.MCP,
            core.settings().get(CoreToolset.MODEL_ROLE),
            allowWrite,
            asked.isEmpty()
                ? new TeamServerConfig(core).usualToolsets()
                : core.dispatcher().registry().chooseToolsets(asked));
    if (invocation.terminal().isInteractive()) {
      invocation
          .terminal()
          .err()
          .println(
              "Waiting for MCP messages; Ctrl-D ends. An agent's host starts this command for"
                  + " you.");
    }
    new StdioServer(pipe.get(), new McpMethods(core.dispatcher()), caller, results).run();
    return 0;
  }
}
