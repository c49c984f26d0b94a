package dev.selvedge.cli;

import dev.selvedge.api.Environment;
import dev.selvedge.cli.mcp.CachedHandshake;
import dev.selvedge.cli.mcp.McpCommand;
import dev.selvedge.cli.skills.HookCommand;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.io.http.HttpClients;
import dev.selvedge.mcp.stdio.StdioLines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The entry point, and the one place that exits. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (HookCommand.answers(List.of(arguments))) {
      return;
    }
    Environment environment = Environment.ofThisProcess();
    Terminal terminal = Terminal.ofThisProcess(environment);
    // Whatever a library prints must not end up among results or protocol messages.
    System.setOut(System.err);
    int exit = run(environment, terminal, List.of(arguments));
    HttpClients.closeAll();
    System.exit(exit);
  }

  static int run(Environment environment, Terminal terminal, List<String> arguments) {
    Optional<StdioLines> pipe = CachedHandshake.begin(environment, terminal, arguments);
    List<CustomCommand> commands = new ArrayList<>(Wiring.commands());
    pipe.map(McpCommand::on).ifPresent(commands::add);
    return new Cli(environment, terminal, Wiring.parts(), commands).run(arguments);
  }
}
