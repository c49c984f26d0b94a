package dev.selvedge.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.bench.Timings;
import dev.selvedge.formats.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;

/** Sends calls with the JDK's lightest client, since it shares the cores with the server. */
final class LoadGenerator {
  private record Sample(int status, double seconds) {}

  /** What came of one spell of load. A status of zero is a broken connection. */
  static final class Outcome {
    private final ConcurrentLinkedQueue<Sample> samples = new ConcurrentLinkedQueue<>();
    private double seconds;

    long count(IntPredicate status) {
      return samples.stream().filter(sample -> status.test(sample.status())).count();
    }

    double answeredPerSecond() {
      return count(status -> status == 200) / seconds;
    }

    String percentile(int status, double share) {
      Timings timings = new Timings();
      samples.stream()
          .filter(sample -> sample.status() == status)
          .forEach(sample -> timings.add(sample.seconds()));
      return count(found -> found == status) == 0 ? "-" : Timings.format(timings.percentile(share));
    }
  }

  private final URI address;
  private final String key;
  private final List<byte[]> bodies;
  private final AtomicInteger next = new AtomicInteger();

  LoadGenerator(String address, String key, List<? extends Map<String, ?>> inputs) {
    System.setProperty("http.maxConnections", "256");
    this.address = URI.create(address);
    this.key = key;
    this.bodies = inputs.stream().map(input -> Json.compact(input).getBytes(UTF_8)).toList();
  }

  /**
   * Each client sends its next call when it has an answer, which finds what the server can hold.
   */
  Outcome closed(int clients, int seconds) {
    Outcome outcome = new Outcome();
    long start = System.nanoTime();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int client = 0; client < clients; client++) {
        threads.execute(
            () -> {
              while (Timings.secondsSince(start) < seconds) {
                send(System.nanoTime(), outcome);
              }
            });
      }
    }
    outcome.seconds = Timings.secondsSince(start);
    return outcome;
  }

  /** Calls go out on schedule whatever the server does, and are timed from when they were due. */
  Outcome open(double perSecond, int seconds) {
    Outcome outcome = new Outcome();
    long start = System.nanoTime();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int call = 0; call < perSecond * seconds; call++) {
        long due = start + (long) (call * 1e9 / perSecond);
        while (System.nanoTime() < due) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
        threads.execute(() -> send(due, outcome));
      }
    }
    outcome.seconds = Timings.secondsSince(start);
    return outcome;
  }

  int sent() {
    return next.get();
  }

  private void send(long due, Outcome outcome) {
    int status;
    try {
      HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
      connection.setRequestProperty("Authorization", "Bearer " + key);
      connection.setRequestProperty("Content-Type", "application/json");
      connection.setDoOutput(true);
      connection.getOutputStream().write(bodies.get(next.getAndIncrement() % bodies.size()));
      status = connection.getResponseCode();
      try (InputStream body =
          status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
        body.readAllBytes();
      }
    } catch (IOException _) {
      status = 0;
    }
    outcome.samples.add(new Sample(status, Timings.secondsSince(due)));
  }
}
