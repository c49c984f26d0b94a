package dev.selvedge.cli.agent;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.channels.ChannelManager;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.GracefulShutdown;
import dev.selvedge.cli.Invocation;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the messaging channels until it is stopped. */
public final class ChannelsCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "channels",
          "Connect the agent to chat services, e-mail, webhooks and schedules.",
          ChannelsCommand::new,
          "channels status",
          "secret set TELEGRAM_BOT_TOKEN",
          "channels");

  record Output(String url, List<String> channels) {}

  @Mixin private AgentOptions options = new AgentOptions();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "For webhooks and the agent's API; by default 8739")
  private int port = 8739;

  @Option(names = "--host", paramLabel = "ADDRESS", description = "By default 127.0.0.1")
  private String host = "127.0.0.1";

  private final Invocation invocation;

  private ChannelsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    try (GracefulShutdown _ = new GracefulShutdown(stopped::countDown);
        ChannelManager board =
            new ChannelManager(
                new Agent(invocation.core()), options.model, options.limits(), this::log);
        JsonServer server =
            board.serve(host, port, new ServerKeyAuthenticator(invocation.core())::find)) {
      List<String> channels = board.start();
      View view =
          new View()
              .line(
                  Tone.GOOD.of("Running "),
                  Tone.STRONG.of(
                      String.join(
                          ", ", Stream.concat(channels.stream(), Stream.of("schedules")).toList())),
                  Tone.FAINT.of("  (Ctrl-C stops)"))
              .line("Webhooks and the agent's API are at " + server.url());
      ServerKeyAuthenticator.warnIfOpen(server, view);
      if (channels.isEmpty()) {
        view.hint("No chat service is set up; see what each needs", "selvedge channels status");
      }
      invocation.printer().print(new Output(server.url(), channels), view);
      stopped.await();
    }
    return 0;
  }

  private void log(String news) {
    invocation
        .terminal()
        .err()
        .println(
            invocation.core().environment().clock().instant().truncatedTo(ChronoUnit.SECONDS)
                + " "
                + news);
  }
}
