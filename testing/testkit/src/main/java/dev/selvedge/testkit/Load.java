package dev.selvedge.testkit;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Clients that ask one hostname without pause, each on a new connection and never twice, and count
 * the answers.
 */
public final class Load implements AutoCloseable {
  private final Map<String, Long> answers = new ConcurrentHashMap<>();
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private volatile boolean running = true;

  /** {@code headers} is lines, each with its line end. */
  public Load(int port, String host, int count, String headers) {
    for (int i = 0; i < count; i++) {
      clients.execute(
          () -> {
            while (running) {
              answers.merge(
                  ask(port, "GET / HTTP/1.0\r\nHost: " + host + "\r\n" + headers + "\r\n"),
                  1L,
                  Long::sum);
            }
          });
    }
  }

  private static String ask(int port, String request) {
    try {
      return Servers.exchange(port, request)
          .replaceFirst("(?s)^HTTP/1\\.. (\\d+).*?\r\n\r\n", "$1 ")
          .strip();
    } catch (IOException e) {
      LockSupport.parkNanos(10_000_000);
      return e.toString();
    }
  }

  /** How often each status and body, or failure, came. */
  public Map<String, Long> stop() {
    close();
    return new TreeMap<>(answers);
  }

  @Override
  public void close() {
    running = false;
    clients.close();
  }
}
