package dev.selvedge.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.api.Environment;
import dev.selvedge.api.View;
import dev.selvedge.cli.Cli;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.Wiring;
import dev.selvedge.cli.team.TeamServerConfig;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.cli.terminal.ViewRenderer;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.tui.CommandLineAccess;
import dev.selvedge.tui.Screen;
import dev.selvedge.tui.TerminalChat;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Lends the terminal UI the command line, on the same core. */
record InProcessCommandLine(Invocation invocation) implements CommandLineAccess {
  @Override
  public String layOut(View view, int columns) {
    return new ViewRenderer(columns, invocation.terminal().colorsOutput()).render(view);
  }

  @Override
  public void run(List<String> words, int columns, InputStream in, Consumer<String> printed) {
    PrintStream stream = new PrintStream(new Lines(printed), true, UTF_8);
    Terminal captured =
        new Terminal(
            in,
            stream,
            stream,
            Set.of(Terminal.Channel.OUT),
            columns,
            invocation.terminal().color());
    new Cli(invocation.core().environment(), captured, List.of(), Wiring.commands())
        .runOn(invocation.core(), words);
    stream.close();
  }

  @Override
  public TerminalChat openProfile(
      String profile, Screen screen, ConversationOptions opening, String model) {
    Environment environment = invocation.core().environment();
    Core core = new Core(environment, Home.locate(environment, profile), Wiring.parts());
    try {
      core.dispatcher().relayTo(new TeamServerConfig(core)::server);
      Invocation there =
          new Invocation(core, invocation.terminal(), invocation.printer(), invocation.options());
      return new TerminalChat(
          new Agent(core),
          screen,
          new InProcessCommandLine(there),
          opening.afresh(core.settings().get(ModelSettings.DEFAULT).isBlank() ? model : null));
    } catch (RuntimeException e) {
      core.close();
      throw e;
    }
  }

  /** Hands on whole lines at each flush, and the rest at the end. */
  private static final class Lines extends ByteArrayOutputStream {
    private final Consumer<String> printed;

    Lines(Consumer<String> printed) {
      this.printed = printed;
    }

    @Override
    public synchronized void flush() {
      if (count > 0 && buf[count - 1] == '\n') {
        close();
      }
    }

    @Override
    public synchronized void close() {
      printed.accept(toString(UTF_8));
      reset();
    }
  }
}
