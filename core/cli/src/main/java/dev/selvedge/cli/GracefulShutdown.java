package dev.selvedge.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** While it is open, a signal to stop has the work wind down before the process ends. */
public final class GracefulShutdown implements AutoCloseable {
  private static final int GRACE_SECONDS = 10;

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Thread hook;

  public GracefulShutdown(Runnable stop) {
    hook =
        new Thread(
            () -> {
              stop.run();
              closed.completeOnTimeout(false, GRACE_SECONDS, TimeUnit.SECONDS).join();
            });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    closed.complete(true);
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The process is ending already, and the hook was waiting for this.
    }
  }
}
