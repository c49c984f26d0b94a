package dev.selvedge.agent.model;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A wish to stop, which whoever is waiting can be woken by. */
public final class Cancellation {
  private final CompletableFuture<Boolean> asked = new CompletableFuture<>();

  public void cancel() {
    asked.complete(true);
  }

  public boolean isCancelled() {
    return asked.isDone();
  }

  /** Does the work on a thread of its own, which is interrupted and left behind on cancelling. */
  public <T> T await(Supplier<T> work) {
    check();
    CompletableFuture<T> done = new CompletableFuture<>();
    Thread worker =
        Thread.startVirtualThread(
            () -> {
              try {
                done.complete(work.get());
              } catch (RuntimeException | Error e) {
                done.completeExceptionally(e);
              }
            });
    try {
      CompletableFuture.anyOf(done, asked).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    if (!done.isDone()) {
      worker.interrupt();
    }
    check();
    return done.join();
  }

  /** Waits for something that watches this wish itself, and only briefly once it is made. */
  public void awaitWinding(CompletableFuture<?> work, Duration grace) {
    CompletableFuture.anyOf(work, asked).join();
    work.thenApply(_ -> true)
        .completeOnTimeout(false, grace.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  public void pause(Duration length) {
    asked.copy().completeOnTimeout(false, length.toMillis(), TimeUnit.MILLISECONDS).join();
    check();
  }

  public void check() {
    if (isCancelled()) {
      throw new ToolError(ErrorCode.CANCELLED, "The turn was cancelled.");
    }
  }
}
