package dev.selvedge.server.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.Exchange;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gate's cookies. Each is sealed for one application, and is worth nothing at another or at the
 * team server.
 */
record GateSessions(ToolsetContext context, Exchange exchange, String application) {
  static final String SESSION = "selvedge_gate";
  static final String ATTEMPT = "selvedge_gate_attempt";

  /**
   * A visitor who has signed in.
   *
   * @param identity null for one who knew the password
   * @param password a fingerprint of that password, so that changing it signs them out
   */
  record Session(@Nullable Identity identity, @Nullable String password) {}

  private record Sealed(Instant until, String content) {}

  void set(String name, Record content, Duration life) {
    String held =
        context
            .secrets()
            .seal(
                purpose(name),
                Json.compact(
                    new Sealed(context.clock().instant().plus(life), Json.compact(content))));
    write(name, Base64.getUrlEncoder().withoutPadding().encodeToString(held.getBytes(UTF_8)), life);
  }

  void clear(String name) {
    write(name, "", Duration.ZERO);
  }

  <T> Optional<T> get(String name, Class<T> type) {
    return cookies()
        .filter(cookie -> cookie.matches(name + "=([\\w-]{4})*+([\\w-]{2,3})?"))
        .map(
            cookie ->
                new String(
                    Base64.getUrlDecoder().decode(cookie.substring(name.length() + 1)), UTF_8))
        .flatMap(held -> context.secrets().unseal(purpose(name), held).stream())
        .map(text -> Json.read(text, Sealed.class))
        .filter(held -> held.until().isAfter(context.clock().instant()))
        .map(held -> Json.read(held.content(), type))
        .findFirst();
  }

  /** What the application may see. */
  String otherCookies() {
    return cookies().filter(cookie -> !cookie.startsWith(SESSION)).collect(joining("; "));
  }

  boolean isSecure() {
    return exchange.header("X-Forwarded-Proto").orElse("").equals("https");
  }

  private Stream<String> cookies() {
    return Collections.list(exchange.request().getHeaders("Cookie")).stream()
        .flatMap(header -> Stream.of(header.split(";", -1)))
        .map(String::strip)
        .filter(cookie -> !cookie.isEmpty());
  }

  private void write(String name, String value, Duration life) {
    exchange
        .response()
        .addHeader(
            "Set-Cookie",
            name
                + "="
                + value
                + "; Path=/; Max-Age="
                + life.toSeconds()
                + "; HttpOnly; SameSite=Lax"
                + (isSecure() ? "; Secure" : ""));
  }

  private String purpose(String name) {
    return name + " " + application;
  }
}
