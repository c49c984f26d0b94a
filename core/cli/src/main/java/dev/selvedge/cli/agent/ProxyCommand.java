package dev.selvedge.cli.agent;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.agent.proxy.ModelProxy;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.GracefulShutdown;
import dev.selvedge.cli.Invocation;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Option;

/** Serves the configured providers to programs that speak OpenAI's API. */
public final class ProxyCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "proxy",
          "Serve your model providers behind OpenAI's API, to holders of a key.",
          ProxyCommand::new,
          "key create aider --role operator",
          "proxy --port 8738");

  record Output(String url) {}

  @Option(names = "--port", paramLabel = "N", description = "By default 8738; 0 takes any free one")
  private int port = 8738;

  @Option(names = "--host", paramLabel = "ADDRESS", description = "By default 127.0.0.1")
  private String host = "127.0.0.1";

  private final Invocation invocation;

  private ProxyCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    ServerKeyAuthenticator keys = new ServerKeyAuthenticator(invocation.core());
    CountDownLatch stopped = new CountDownLatch(1);
    try (GracefulShutdown _ = new GracefulShutdown(stopped::countDown);
        JsonServer server =
            new JsonServer(host, port, new ModelProxy(new Agent(invocation.core()), keys::find))) {
      String url = server.url() + "/v1";
      View view =
          new View()
              .line(
                  Tone.GOOD.of("Serving "), Tone.STRONG.of(url), Tone.FAINT.of("  (Ctrl-C stops)"));
      ServerKeyAuthenticator.warnIfOpen(server, view);
      if (keys.isEmpty()) {
        view.hint("Nobody has a key yet; make one", "selvedge key create NAME --role operator");
      }
      invocation.printer().print(new Output(url), view);
      stopped.await();
    }
    return 0;
  }
}
