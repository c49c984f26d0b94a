package dev.selvedge.channels;

import dev.selvedge.channels.queue.ChatAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Runs work for each chat on a thread of its own, so that a slow chat holds up no other. */
final class PerChatExecutor {
  private final Consumer<ChatAddress> work;
  private final Consumer<Throwable> failed;

  /** The chats being worked on, and whether each was woken again meanwhile. */
  private final Map<ChatAddress, Boolean> running = new HashMap<>();

  PerChatExecutor(Consumer<ChatAddress> work, Consumer<Throwable> failed) {
    this.work = work;
    this.failed = failed;
  }

  synchronized void wake(ChatAddress chat) {
    if (running.put(chat, true) == null) {
      Thread.startVirtualThread(() -> run(chat));
    }
  }

  private void run(ChatAddress chat) {
    while (takeWaking(chat)) {
      try {
        work.accept(chat);
      } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
        failed.accept(e);
      }
    }
  }

  private synchronized boolean takeWaking(ChatAddress chat) {
    if (Boolean.TRUE.equals(running.put(chat, false))) {
      return true;
    }
    running.remove(chat);
    notifyAll();
    return false;
  }

  synchronized void awaitIdle(Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!running.isEmpty() && System.nanoTime() - deadline < 0) {
      wait(100);
    }
  }
}
