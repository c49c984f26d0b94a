package dev.selvedge.plugins.run;

import static dev.selvedge.io.rpc.JsonRpcProcess.message;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.io.rpc.JsonRpcProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A plugin's process: one JSON-RPC message on each line of its standard input and output. */
final class PluginProcess implements PluginConnection, JsonRpcProcess.Listener {
  private static final int MAX_HOST_CALLS = 10_000;

  private final JsonRpcProcess process;
  private final Host betweenRequests;

  private final BlockingQueue<JsonNode> inbox = new LinkedBlockingQueue<>();
  private final AtomicLong written = new AtomicLong();
  private final AtomicInteger hostCalls = new AtomicInteger();
  private final AtomicLong ids = new AtomicLong();
  private boolean awaited;
  private volatile @Nullable Broken fault;

  PluginProcess(Subprocess command, Host betweenRequests) {
    this.betweenRequests = betweenRequests;

    try {
      process = new JsonRpcProcess(command);
    } catch (IOException _) {
      throw new Broken(
          ErrorCode.UNAVAILABLE,
          "needs '"
              + command.program()
              + "', which could not be run. Check that it is installed and executable.");
    }
    process.listen(MAX_OUTPUT, this);
  }

  @Override
  public JsonNode request(
      String method, ObjectNode params, Duration timeout, Host host, Progress progress) {
    long id = ids.incrementAndGet();
    written.set(0);
    hostCalls.set(0);
    setAwaited(true);
    try {
      send(message().put("id", id).put("method", method).set("params", params));
      JsonNode response = await(id, timeout, host, progress);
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

  private JsonNode await(long id, Duration timeout, Host host, Progress progress)
      throws InterruptedException {
    for (long left = timeout.toNanos(); left > 0; ) {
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
    throw Broken.late(timeout);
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

  private void send(ObjectNode message) {
    process.send(Json.compact(message));
  }

  /** A line that is no message, such as a banner, is kept as a log. */
  @Override
  public void line(String line) {
    try {
      if (line.startsWith("{") && fault == null) {
        receive(Json.parse(line, "A message"), true);
        return;
      }
    } catch (ToolError _) {
      // Falls to the log.
    }
    process.log(line);
  }

  @Override
  public void printed(int bytes) {
    if (written.addAndGet(bytes) > MAX_OUTPUT) {
      fail(flooded());
    }
  }

  @Override
  public void ended(boolean tooLong) {
    fail(tooLong ? flooded() : exited());
  }

  private static Broken flooded() {
    return new Broken(
        ErrorCode.TOO_LARGE, "flooded its output with over " + Units.bytes(MAX_OUTPUT) + ".");
  }

  private Broken exited() {
    return new Broken(
        ErrorCode.UNAVAILABLE, process.howItEnded() + "." + LogTail.quote(process.lastLines()));
  }

  private void fail(Broken broken) {
    synchronized (process) {
      if (fault == null) {
        fault = broken;
      }
    }
    process.kill();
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

    send(
        message()
            .put("id", ids.incrementAndGet())
            .put("method", "shutdown")
            .set("params", Json.object()));
    process.close();
    kill();
  }
}
