package dev.selvedge.plugins.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.ProcessTree;
import dev.selvedge.io.process.Subprocess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A plugin's process: one JSON-RPC message on each line of its standard input and output. */
final class Child implements Link {
  private static final int MAX_HOST_CALLS = 10_000;
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Process process;
  private final Host betweenRequests;
  private final Tail errors;
  private final Thread errorReader;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("plugin-in").factory());
  private final BlockingQueue<JsonNode> inbox = new LinkedBlockingQueue<>();
  private final AtomicLong written = new AtomicLong();
  private final AtomicInteger hostCalls = new AtomicInteger();
  private final AtomicLong ids = new AtomicLong();
  private boolean awaited;
  private volatile @Nullable Broken fault;

  Child(Subprocess command, Host betweenRequests) {
    this.betweenRequests = betweenRequests;
    this.errors = new Tail();
    try {
      process = command.start();
    } catch (IOException _) {
      throw new Broken(
          ErrorCode.UNAVAILABLE,
          "needs '"
              + command.program()
              + "', which could not be run. Check that it is installed and executable.");
    }
    errorReader = Thread.ofPlatform().daemon().name("plugin-err").start(this::readErrors);
    Thread.ofPlatform().daemon().name("plugin-out").start(this::readMessages);
  }

  @Override
  public JsonNode request(
      String method, ObjectNode params, Duration patience, Host host, Progress progress) {
    long id = ids.incrementAndGet();
    written.set(0);
    hostCalls.set(0);
    setAwaited(true);
    try {
      send(message().put("id", id).put("method", method).set("params", params));
      JsonNode response = await(id, patience, host, progress);
      if (response.hasNonNull("error")) {
        JsonNode error = response.path("error");
        throw new Refusal(
            error.path("code").asInt(0),
            error.isString()
                ? error.asString()
                : error.path("message").asString("no reason was given"));
      }
      if (method.equals("initialize")) {
        send(message().put("method", "notifications/initialized").set("params", Json.object()));
      }
      return response.path("result");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Broken.cancelled();
    } finally {
      setAwaited(false);
    }
  }

  private JsonNode await(long id, Duration patience, Host host, Progress progress)
      throws InterruptedException {
    for (long left = patience.toNanos(); left > 0; ) {
      // Read first, so that an answer given just before an exit is not lost.
      boolean gone = !process.isAlive();
      Broken broken = fault;
      long start = System.nanoTime();
      JsonNode message =
          inbox.poll(broken == null ? Math.min(left, POLL.toNanos()) : 0, TimeUnit.NANOSECONDS);
      left -= System.nanoTime() - start;
      if (message == null && (broken != null || gone)) {
        throw broken != null ? broken : requireNonNullElse(fault, exited());
      } else if (progress.isCancelled()) {
        throw Broken.cancelled();
      } else if (message != null && message.has("method")) {
        serve(message, host);
      } else if (message != null && message.path("id").asLong(-1) == id) {
        return message;
      }
    }
    throw Broken.late(patience);
  }

  /** Requests go to the caller's thread while there is one, since they act as that caller. */
  private synchronized void setAwaited(boolean now) {
    awaited = now;
    for (JsonNode left = inbox.poll(); left != null; left = inbox.poll()) {
      receive(left, false);
    }
  }

  private synchronized void receive(JsonNode message, boolean mayQueue) {
    if (awaited && mayQueue) {
      inbox.add(message);
    } else if (message.has("method")) {
      serve(message, betweenRequests);
    }
  }

  private void serve(JsonNode request, Host host) {
    if (hostCalls.incrementAndGet() > MAX_HOST_CALLS) {
      fail(
          new Broken(
              ErrorCode.TOO_LARGE,
              "flooded Selvedge with over " + Units.number(MAX_HOST_CALLS) + " requests."));
    }
    if (fault != null) {
      return;
    }
    ObjectNode reply = message();
    try {
      reply.set("result", host.answer(request.path("method").asString(""), request.path("params")));
    } catch (Refusal refusal) {
      reply.putObject("error").put("code", refusal.code).put("message", refusal.getMessage());
    }
    if (request.hasNonNull("id")) {
      send(reply.set("id", request.get("id")));
    }
  }

  private static ObjectNode message() {
    return Json.object().put("jsonrpc", "2.0");
  }

  /** Writes on a thread of its own, since a plugin that does not read would block the caller. */
  private void send(ObjectNode message) {
    byte[] line = (Json.compact(message) + "\n").getBytes(UTF_8);
    write(
        () -> {
          process.getOutputStream().write(line);
          process.getOutputStream().flush();
        });
  }

  private interface Writing {
    void run() throws IOException;
  }

  private void write(Writing writing) {
    synchronized (writer) {
      if (!writer.isShutdown()) {
        writer.execute(
            () -> {
              try {
                writing.run();
              } catch (IOException _) {
                // It has ended, which the reader reports.
              }
            });
      }
    }
  }

  private void readMessages() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (InputStream stream = process.getInputStream()) {
      byte[] buffer = new byte[1 << 14];
      for (int read = stream.read(buffer);
          read >= 0 && isWithinLimit(read);
          read = stream.read(buffer)) {
        for (int i = 0; i < read; i++) {
          if (buffer[i] == '\n') {
            take(line.toString(UTF_8).strip());
            line.reset();
          } else {
            line.write(buffer[i]);
          }
        }
        if (line.size() > MAX_OUTPUT) {
          flooded();
        }
      }
      take(line.toString(UTF_8).strip());
      process.waitFor(GRACE);
      errorReader.join(POLL.multipliedBy(5));
    } catch (IOException | InterruptedException _) {
      // It was killed.
    }
    fail(exited());
  }

  /** A line that is no message, such as a banner, is kept as a log. */
  private void take(String line) {
    try {
      if (line.startsWith("{")) {
        receive(Json.parse(line, "A message"), true);
        return;
      }
    } catch (ToolError _) {
      // Falls to the log.
    }
    errors.add(line.isEmpty() ? "" : line + "\n");
  }

  private void readErrors() {
    try (InputStream stream = process.getErrorStream()) {
      byte[] buffer = new byte[1 << 14];
      for (int read = stream.read(buffer);
          read >= 0 && isWithinLimit(read);
          read = stream.read(buffer)) {
        errors.add(new String(buffer, 0, read, UTF_8));
      }
    } catch (IOException _) {
      // It was killed.
    }
  }

  private boolean isWithinLimit(int more) {
    if (written.addAndGet(more) > MAX_OUTPUT) {
      flooded();
    }
    return fault == null;
  }

  private void flooded() {
    fail(
        new Broken(
            ErrorCode.TOO_LARGE, "flooded its output with over " + Units.bytes(MAX_OUTPUT) + "."));
  }

  private Broken exited() {
    return new Broken(
        ErrorCode.UNAVAILABLE,
        (process.isAlive() ? "closed its output." : "exited with code " + process.exitValue() + ".")
            + errors.lastWords());
  }

  private void fail(Broken broken) {
    synchronized (writer) {
      if (fault == null) {
        fault = broken;
      }
      writer.shutdownNow();
    }
    ProcessTree.kill(process);
  }

  @Override
  public Optional<Broken> fault() {
    return Optional.ofNullable(fault);
  }

  @Override
  public void kill() {
    fail(new Broken(ErrorCode.UNAVAILABLE, "was switched off or replaced."));
  }

  @Override
  public void close() {
    List<ProcessHandle> family = process.descendants().toList();
    send(
        message()
            .put("id", ids.incrementAndGet())
            .put("method", "shutdown")
            .set("params", Json.object()));
    write(() -> process.getOutputStream().close());
    try {
      process.waitFor(GRACE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    kill();
    family.forEach(ProcessHandle::destroyForcibly);
  }
}
