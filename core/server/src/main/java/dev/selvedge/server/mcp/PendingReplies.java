package dev.selvedge.server.mcp;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.protocol.InFlightRequests;
import dev.selvedge.server.access.ExpiringValueStore;
import dev.selvedge.server.http.EventStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;

/**
 * Brings a client's reply to the call that asked for it. The reply is a request of its own, which
 * may reach another replica, so it goes through the database.
 */
record PendingReplies(ExpiringValueStore shared, InFlightRequests inFlight) {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int POLLS_PER_KEEP_ALIVE = 50;
  private static final Duration LIFE = Duration.ofMinutes(11);
  private static final String ASKED = "asked";

  void receive(String connection, JsonNode message) {
    if (message.has("method")) {
      inFlight.receive(connection, message);
      return;
    }
    String name = nameOf(connection, message.path("id").asString(""));
    if (shared.get(name).filter(ASKED::equals).isPresent()) {
      shared.put(name, Json.compact(message), LIFE);
    }
  }

  Wait waitOn(String connection, EventStream stream) {
    return new Wait(connection, stream);
  }

  private static String nameOf(String connection, String question) {
    return "reply " + connection + " " + question;
  }

  /** Watches for the replies that one request waits for. */
  final class Wait implements AutoCloseable {
    private final String connection;
    private final EventStream stream;
    private boolean over;

    private Wait(String connection, EventStream stream) {
      this.connection = connection;
      this.stream = stream;
    }

    void expect(String question) {
      shared.put(nameOf(connection, question), ASKED, LIFE);
      Thread.ofPlatform()
          .daemon()
          .name("mcp-reply")
          .start(
              () ->
                  inFlight.receive(
                      connection, await(question).orElse(Json.object().put("id", question))));
    }

    /** Empty when the client has gone or the database fails, which counts as no consent. */
    private Optional<JsonNode> await(String question) {
      String name = nameOf(connection, question);
      try {
        for (int polls = 1; isWanted(polls); polls++) {
          LockSupport.parkNanos(POLL.toNanos());
          Optional<String> reply = shared.get(name).filter(value -> !value.equals(ASKED));
          if (reply.isPresent()) {
            shared.remove(name);
            return reply.map(text -> Json.parse(text, "The reply"));
          }
        }
        return Optional.empty();
      } catch (ToolError _) {
        return Optional.empty();
      }
    }

    private synchronized boolean isWanted(int polls) {
      return !over && (polls % POLLS_PER_KEEP_ALIVE != 0 || stream.write(":\n\n"));
    }

    @Override
    public synchronized void close() {
      over = true;
    }
  }
}
