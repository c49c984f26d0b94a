package dev.selvedge.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.tui.Host;
import dev.selvedge.api.View;
import dev.selvedge.cli.Cli;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.Wiring;
import dev.selvedge.cli.terminal.Layout;
import dev.selvedge.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;

/** Lends the terminal UI the command line, on the same core, with what it prints captured. */
record CommandLineHost(Invocation invocation) implements Host {
  @Override
  public String layOut(View view, int columns) {
    return new Layout(columns, invocation.terminal().colorsOutput()).render(view);
  }

  @Override
  public String run(List<String> words, int columns) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(printed, true, UTF_8);
    Terminal captured =
        new Terminal(
            InputStream.nullInputStream(),
            stream,
            stream,
            Set.of(Terminal.Channel.OUT),
            columns,
            invocation.terminal().color());
    new Cli(invocation.core().environment(), captured, List.of(), Wiring.commands())
        .runOn(invocation.core(), words);
    return printed.toString(UTF_8);
  }
}
