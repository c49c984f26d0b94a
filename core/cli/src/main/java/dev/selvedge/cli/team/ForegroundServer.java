package dev.selvedge.cli.team;

import dev.selvedge.cli.Invocation;
import dev.selvedge.server.WebServer;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** Runs a server in this process until the process is told to stop. */
final class ForegroundServer {
  private ForegroundServer() {}

  static int run(Invocation invocation, WebServer.Options options, Consumer<WebServer> announce)
      throws InterruptedException {
    // A server does its own work, even in a home that is signed in to another.
    invocation.core().dispatcher().relayTo(Optional::empty);
    WebServer server = WebServer.start(invocation.core(), options);
    CountDownLatch stopped = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  stopped.countDown();
                }));
    announce.accept(server);
    stopped.await();
    return 0;
  }
}
