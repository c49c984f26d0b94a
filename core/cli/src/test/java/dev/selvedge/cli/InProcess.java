package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.testkit.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;

/** Runs a command line in this process, with no terminal. */
public final class InProcess {
  private InProcess() {}

  public static Run run(Environment environment, String input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            Set.of(),
            100,
            false);
    int exit =
        new Cli(environment, terminal, Wiring.parts(), Wiring.commands()).run(List.of(arguments));
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }
}
