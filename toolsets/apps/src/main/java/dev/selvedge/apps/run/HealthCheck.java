package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.http.Http;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The health of one started copy, over time. */
final class HealthCheck {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final int FAILURES_BEFORE_RESTART = 3;

  /** A copy must last this long, or one that exits at once would count as having worked. */
  private static final Duration SETTLING = Duration.ofMillis(1_500);

  private final Instant firstSeen = Elapsed.steadyNow();
  private Instant nextProbe = Instant.EPOCH;
  private Optional<String> failure = Optional.of("it has not been checked yet");
  private boolean everPassed;
  private int failuresInARow;

  /** With no {@code path}, the port must accept a connection. */
  void update(@Nullable String address, @Nullable String path, boolean isContainer) {
    if (Elapsed.steadyNow().isBefore(nextProbe)) {
      return;
    }
    failure = address == null ? Optional.empty() : probe(address, path, isContainer);
    everPassed |= failure.isEmpty();
    failuresInARow = failure.isEmpty() ? 0 : failuresInARow + 1;
    nextProbe = everPassed && isSettled() ? Elapsed.steadyNow().plus(INTERVAL) : Instant.EPOCH;
  }

  boolean answers() {
    return failure.isEmpty();
  }

  boolean passes() {
    return answers() && isSettled();
  }

  boolean hasHung() {
    return everPassed
        && failuresInARow >= FAILURES_BEFORE_RESTART
        && Duration.between(firstSeen, Elapsed.steadyNow()).compareTo(INTERVAL) > 0;
  }

  Optional<String> failure() {
    return failure;
  }

  private boolean isSettled() {
    return Duration.between(firstSeen, Elapsed.steadyNow()).compareTo(SETTLING) >= 0;
  }

  static boolean accepts(String address) {
    return probe(address, null, false).isEmpty();
  }

  private static Optional<String> probe(
      String address, @Nullable String path, boolean isContainer) {
    URI target = URI.create("http://" + address + requireNonNullElse(path, "/"));
    try {
      if (path == null) {
        try (Socket socket = new Socket()) {
          socket.connect(
              new InetSocketAddress(target.getHost(), target.getPort()), (int) TIMEOUT.toMillis());
          return isContainer && isClosedAtOnce(socket)
              ? Optional.of("nothing in the container answers at " + address)
              : Optional.empty();
        }
      }
      int status =
          Http.direct("GET", target.toString()).timeout(TIMEOUT).stream((head, _) -> head.status());
      return status < 400 ? Optional.empty() : Optional.of("GET " + path + " answers " + status);
    } catch (IOException _) {
      return Optional.of("nothing answers at " + address);
    } catch (ToolError _) {
      return Optional.of("the check was interrupted");
    }
  }

  /** Docker's proxy accepts every connection, and closes it if nothing listens in the container. */
  private static boolean isClosedAtOnce(Socket socket) throws IOException {
    socket.setSoTimeout(200);
    try {
      return socket.getInputStream().read() < 0;
    } catch (SocketTimeoutException _) {
      return false;
    }
  }
}
