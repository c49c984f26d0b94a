package dev.selvedge.channels.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpClients;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import dev.selvedge.runtime.Version;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** JSON over HTTP to one service, with every failure made a {@link ChannelFailure}. */
final class ChannelHttp {
  static final int MAX_BYTES = 16 << 20;

  /** Longer than the 30 seconds for which a poll is held open. */
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final String service;
  private final String base;
  private final String token;
  private final @Nullable String scheme;
  private final Environment environment;
  private String userAgent = "selvedge/" + Version.CURRENT;

  /** With no {@code scheme}, the token is a part of {@code base} and goes in no header. */
  ChannelHttp(
      String service, String base, String token, @Nullable String scheme, Environment environment) {
    this.service = service;
    this.base = base.replaceFirst("/+$", "");
    this.token = token;
    this.scheme = scheme;
    this.environment = environment;
  }

  ChannelHttp as(String agent) {
    userAgent = agent;
    return this;
  }

  JsonNode get(String path) throws InterruptedException {
    return call("GET", path, null);
  }

  JsonNode post(String path, JsonNode body) throws InterruptedException {
    return call("POST", path, body);
  }

  JsonNode call(String method, String path, @Nullable JsonNode body) throws InterruptedException {
    try {
      return read(
          Http.request(environment, method, base + path)
              .json(body)
              .header("User-Agent", userAgent)
              .header("Content-Type", "application/json; charset=utf-8")
              .headers(scheme == null ? Map.of() : Map.of("Authorization", scheme + " " + token))
              .timeout(TIMEOUT)
              .maxBytes(MAX_BYTES)
              .send());
    } catch (HttpFailure e) {
      // Its message may quote the address, and so the token.
      throw e.kind() == HttpFailure.Kind.INVALID
          ? ChannelFailure.lasting(
              service + "'s address or token has characters that cannot be sent. Check both.")
          : ChannelFailure.passing(
              service
                  + " could not be reached ("
                  + e.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                  + ").");
    } catch (ToolError e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw e;
    }
  }

  private JsonNode read(Response response) {
    int status = response.status();
    JsonNode body;
    try {
      body = status == 204 ? Json.object() : Json.parse(response.text(), service);
    } catch (ToolError _) {
      body = Json.object();
      status = status / 100 == 2 ? 502 : status;
    }
    if (status / 100 == 2) {
      return body;
    }
    String reason =
        Stream.of("description", "message", "error")
            .map(body::path)
            .filter(JsonNode::isString)
            .map(
                text ->
                    ": "
                        + Texts.shorten(
                            ControlCodes.oneLine(text.asString().replace(token, "")), 200))
            .findFirst()
            .orElse("");
    String message = service + " answered " + status + reason;
    if (status == 429) {
      throw ChannelFailure.passing(message, askedWait(response, body));
    }
    if (status == 403) {
      throw ChannelFailure.forbidden(message);
    }
    // Telegram answers 409 while another program polls with the same token.
    throw status >= 500 || status == 408 || status == 409
        ? ChannelFailure.passing(message)
        : ChannelFailure.lasting(message + (status == 401 ? ". Check its token." : ""));
  }

  private static Duration askedWait(Response response, JsonNode body) {
    double seconds =
        DoubleStream.of(
                body.at("/parameters/retry_after").asDouble(0),
                body.path("retry_after").asDouble(0),
                body.path("retry_after_ms").asDouble(0) / 1000,
                response
                    .retryAfter(Instant.now())
                    .map(wait -> wait.toMillis() / 1000.0)
                    .orElse(0.0))
            .filter(asked -> asked > 0)
            .findFirst()
            .orElse(0);
    return Duration.ofMillis((long) Math.ceil(Math.min(seconds, 86_400) * 1000));
  }

  JsonWebSocket open(String url) throws InterruptedException {
    return new JsonWebSocket(
        service, HttpClients.webSocket(environment).header("User-Agent", userAgent), url);
  }

  /** The text as one part of a path or a query. */
  static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
