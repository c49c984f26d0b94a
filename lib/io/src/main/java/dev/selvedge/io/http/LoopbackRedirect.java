package dev.selvedge.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Units;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The port on loopback to which a browser returns from an OAuth sign-in page (RFC 8252). */
public final class LoopbackRedirect implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private final HttpServer listener;
  private final URI address;
  private final String state = RandomTokens.hex(32);
  private final CompletableFuture<Map<String, String>> returned = new CompletableFuture<>();

  /** Listens at an address that messages call {@code setting}; without a port, on a free one. */
  public LoopbackRedirect(String written, String setting) {
    URI wanted = checked(written, setting);
    try {
      listener =
          HttpServer.create(
              new InetSocketAddress(
                  InetAddress.getByName(wanted.getHost()), Math.max(0, wanted.getPort())),
              0);
    } catch (IOException e) {
      throw ToolError.io("listen at " + wanted, e);
    }
    address =
        URI.create(
            "http://"
                + wanted.getHost()
                + ":"
                + listener.getAddress().getPort()
                + wanted.getRawPath());
    listener.createContext("/", this::answer);
    // Else one stalled request blocks the browser's.
    listener.setExecutor(Thread::startVirtualThread);
    listener.start();
  }

  public static URI checked(String written, String setting) {
    URI wanted = Addresses.parse(written);
    if (!Addresses.isLoopback(wanted) || !wanted.getScheme().equals("http")) {
      throw ToolError.invalid(
          setting + " must be on this machine, such as http://127.0.0.1:8976/callback.");
    }
    return wanted;
  }

  public URI address() {
    return address;
  }

  public String state() {
    return state;
  }

  /** The parameters that the browser brings, or those of the address that it ended at, if given. */
  public Map<String, String> await(@Nullable String redirected, Progress progress) {
    if (redirected != null && !accept(redirected.strip().replaceFirst("^[^?]*\\?", ""))) {
      throw ToolError.invalid(
          "That address is not from this sign-in. Begin again, and paste all of the address that"
              + " the browser ends at.");
    }
    for (long start = System.nanoTime();
        !returned.isDone();
        progress.pause("Waiting for the browser", Duration.ofMillis(50))) {
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw new ToolError(
            ErrorCode.TIMEOUT,
            "Nobody signed in within " + Units.duration(TIMEOUT) + ". Begin again.");
      }
    }
    return returned.join();
  }

  @Override
  public void close() {
    listener.stop(1);
  }

  /** Any page can send a browser here, so one with the wrong state changes nothing. */
  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean ours = accept(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
      byte[] text =
          (ours
                  ? "You can close this page, and return to Selvedge."
                  : "This is not the sign-in that Selvedge waits for.")
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(ours ? 200 : 400, text.length);
      exchange.getResponseBody().write(text);
    }
  }

  private boolean accept(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : query.replace('+', ' ').split("[&#]", -1)) {
      String[] parts = pair.split("=", 2);
      parameters.putIfAbsent(
          Addresses.unescape(parts[0]), parts.length > 1 ? Addresses.unescape(parts[1]) : "");
    }
    boolean ours =
        MessageDigest.isEqual(
            state.getBytes(UTF_8), parameters.getOrDefault("state", "").getBytes(UTF_8));
    if (ours) {
      returned.complete(parameters);
    }
    return ours;
  }
}
