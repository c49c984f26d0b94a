package dev.selvedge.plugins.run;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A started plugin, spoken to in JSON-RPC's terms, one request at a time. */
interface PluginConnection extends AutoCloseable {
  /** Answers the requests that the plugin makes. */
  @FunctionalInterface
  interface Host {
    JsonNode answer(String method, JsonNode params);
  }

  /** The plugin is no longer running. The message goes on from "The plugin 'x' ". */
  final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1;
    final ErrorCode code;

    Broken(ErrorCode code, String what) {
      super(what);
      this.code = code;
    }

    static Broken cancelled() {
      return new Broken(ErrorCode.CANCELLED, "was stopped because the call was cancelled.");
    }

    static Broken late(Duration timeout) {
      return new Broken(ErrorCode.TIMEOUT, "did not answer in " + Units.duration(timeout) + ".");
    }
  }

  /** One side has answered a request with an error, and both go on. */
  final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int code;

    Refusal(int code, String message) {
      super(message);
      this.code = code;
    }
  }

  Duration POLL = Duration.ofMillis(100);

  /** The most that a plugin may write between the starts of two requests. */
  int MAX_OUTPUT = 16 << 20;

  /** Throws {@link Broken} or {@link Refusal}. Time that the host spends is not counted. */
  JsonNode request(
      String method, ObjectNode params, Duration timeout, Host host, Progress progress);

  /** Why the plugin has ended, if it has. */
  Optional<Broken> fault();

  /** Ends it at once. */
  void kill();

  /** Lets it finish, and then ends it. */
  @Override
  void close();
}
