package dev.selvedge.cli.agent;

import dev.selvedge.agent.acp.AcpServer;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Serves the Agent Client Protocol on standard input and output. */
public final class AcpCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "acp",
          "Be an editor's agent, over the Agent Client Protocol.",
          AcpCommand::new,
          "acp init",
          "acp --mode review");

  @Mixin private AgentOptions options = new AgentOptions();

  @Option(
      names = "--setup",
      description = "Choose the model and give its key, as an editor's sign-in does")
  private boolean setup;

  private final Invocation invocation;

  private AcpCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (setup) {
      return new AgentSetupCommand(invocation).call();
    }
    Terminal terminal = invocation.terminal();
    if (terminal.isInteractive()) {
      terminal
          .err()
          .println(
              "Waiting for ACP messages; Ctrl-D ends. `selvedge acp init` has your editor start"
                  + " this.");
    }
    new AcpServer(new Agent(invocation.core()), options.model, options.limits(), terminal.out())
        .serve(terminal.in());
    return 0;
  }
}
