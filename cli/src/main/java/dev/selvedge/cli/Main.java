package dev.selvedge.cli;

import dev.selvedge.api.Environment;
import dev.selvedge.cli.terminal.Terminal;
import java.util.List;

/** The entry point, and the one place that exits. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Environment environment = Environment.ofThisProcess();
    Terminal terminal = Terminal.ofThisProcess(environment);
    // Whatever a library prints must not end up among results or protocol messages.
    System.setOut(System.err);
    System.exit(
        new Cli(environment, terminal, Wiring.parts(), Wiring.commands()).run(List.of(arguments)));
  }
}
