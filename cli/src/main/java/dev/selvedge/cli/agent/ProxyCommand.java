package dev.selvedge.cli.agent;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.proxy.ModelProxy;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.Handwritten;
import dev.selvedge.cli.Interruption;
import dev.selvedge.cli.Invocation;
import dev.selvedge.runtime.Core;
import dev.selvedge.server.access.Key;
import dev.selvedge.server.access.Keys;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Option;

/** Serves the configured providers to programs that speak OpenAI's API. */
public final class ProxyCommand implements Callable<Integer> {
  public static final Handwritten DECLARATION =
      Handwritten.of(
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
    Core core = invocation.core();
    Keys keys = new Keys(core.database(), core.environment().clock());
    CountDownLatch stopped = new CountDownLatch(1);
    try (Interruption _ = new Interruption(stopped::countDown);
        ModelProxy proxy =
            new ModelProxy(
                new Agent(core),
                host,
                port,
                secret -> keys.present(secret).filter(ProxyCommand::opensModels).map(Key::role))) {
      String url =
          "http://"
              + (host.contains(":") ? "[" + host + "]" : host)
              + ":"
              + proxy.address().getPort()
              + "/v1";
      View view =
          new View()
              .line(
                  Tone.GOOD.of("Serving "), Tone.STRONG.of(url), Tone.FAINT.of("  (Ctrl-C stops)"));
      if (!proxy.address().getAddress().isLoopbackAddress()) {
        view.line(
            Tone.WARNING.of(
                "Other machines can connect, and keys would cross the network unencrypted. Put a"
                    + " TLS proxy in front."));
      }
      if (keys.all().stream().noneMatch(ProxyCommand::opensModels)) {
        view.hint("Nobody has a key yet; make one", "selvedge key create NAME --role operator");
      }
      invocation.printer().print(new Output(url), view);
      stopped.await();
    }
    return 0;
  }

  private static boolean opensModels(Key key) {
    return key.works() && (key.toolsets().isEmpty() || key.toolsets().contains(AgentToolset.NAME));
  }
}
