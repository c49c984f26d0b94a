package dev.selvedge.channels;

import dev.selvedge.channels.post.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Runs work for each chat on a thread of its own, so that a slow chat holds up no other. */
final class Lanes {
  private final Consumer<Address> work;
  private final Consumer<Throwable> failed;

  /** The chats being worked on, and whether each was woken again meanwhile. */
  private final Map<Address, Boolean> running = new HashMap<>();

  Lanes(Consumer<Address> work, Consumer<Throwable> failed) {
    this.work = work;
    this.failed = failed;
  }

  synchronized void wake(Address chat) {
    if (running.put(chat, true) == null) {
      Thread.startVirtualThread(() -> run(chat));
    }
  }

  private void run(Address chat) {
    while (takeWaking(chat)) {
      try {
        work.accept(chat);
      } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
        failed.accept(e);
      }
    }
  }

  private synchronized boolean takeWaking(Address chat) {
    if (Boolean.TRUE.equals(running.put(chat, false))) {
      return true;
    }
    running.remove(chat);
    notifyAll();
    return false;
  }

  synchronized void awaitIdle(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!running.isEmpty() && System.nanoTime() - deadline < 0) {
      wait(100);
    }
  }
}
