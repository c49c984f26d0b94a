package dev.selvedge.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import dev.selvedge.runtime.Version;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Sends requests to one provider with its key, and explains those that fail. */
record ProviderClient(Provider provider, String key, Environment environment) {
  private static final Duration TO_CONNECT = Duration.ofSeconds(15);
  private static final int MAX_REPLY_BYTES = 16 << 20;
  private static final int MAX_STREAM_BYTES = 256 << 20;
  private static final int MAX_REFUSAL_BYTES = 64 << 10;
  private static final String DATA = "data:";

  /** Builds the HTTP client, so that the first request need not wait for it. */
  void prepare() {
    request("POST", provider.baseUrl()).prepare();
  }

  JsonNode get(String url, Progress progress) {
    try {
      Response response = request("GET", url).cancelledBy(progress).send();
      if (!response.isSuccess()) {
        throw RequestFailure.refused(provider, response.status(), hideKey(response.text()), null);
      }
      return Json.parse(response.text(), "The answer of " + url);
    } catch (HttpFailure e) {
      throw explain(e);
    }
  }

  /** Posts a body, and hands over each event of the reply. A reply that comes whole is one. */
  void stream(String path, JsonNode body, Duration silence, Consumer<JsonNode> events) {
    try {
      request("POST", provider.apiUrl() + path)
          .json(body)
          .header("Accept", "text/event-stream, application/json")
          .idleTimeout(silence)
          .maxBytes(MAX_STREAM_BYTES)
          .stream(
              (head, in) -> {
                if (!head.isSuccess()) {
                  throw RequestFailure.refused(
                      provider,
                      head.status(),
                      hideKey(new String(in.readNBytes(MAX_REFUSAL_BYTES), UTF_8)),
                      head.retryAfter(environment.clock().instant()).orElse(null));
                }
                if (head.header("Content-Type").startsWith("application/json")) {
                  String whole = Texts.read(in, MAX_REPLY_BYTES, "The reply").strip();
                  readEvents(
                      new StringReader(
                          whole.startsWith("{") ? DATA + whole.replaceAll("[\r\n]", " ") : whole),
                      events);
                } else {
                  readEvents(new InputStreamReader(in, UTF_8), events);
                }
                return head;
              });
    } catch (HttpFailure e) {
      throw explain(e);
    }
  }

  private void readEvents(Reader stream, Consumer<JsonNode> events) throws IOException {
    BufferedReader lines = new BufferedReader(stream);
    StringBuilder data = new StringBuilder();
    for (String line = lines.readLine(); ; line = lines.readLine()) {
      if (line != null && line.startsWith(DATA)) {
        data.append(line, DATA.length(), line.length()).append('\n');
      } else if (line == null || line.isEmpty()) {
        String text = data.toString().strip();
        data.setLength(0);
        if (!text.isEmpty() && !text.equals("[DONE]")) {
          events.accept(event(text));
        }
        if (line == null) {
          return;
        }
      }
    }
  }

  private JsonNode event(String text) {
    JsonNode event;
    try {
      event = Json.parse(text, "The reply");
    } catch (ToolError _) {
      throw brokeOff("it is not JSON");
    }
    if (!ResponsesDialect.isBlocked(event)
        && (event.hasNonNull("error")
            || Set.of("error", "response.failed").contains(event.path("type").asString("")))) {
      throw RequestFailure.inStream(
          provider, hideKey(event.has("response") ? event.at("/response/error").toString() : text));
    }
    return event;
  }

  ToolError brokeOff(String why) {
    return RequestFailure.broken(
        ErrorCode.NETWORK,
        "The reply of "
            + provider.name()
            + " broke off ("
            + Texts.shorten(hideKey(ControlCodes.oneLine(why)), 200)
            + ").",
        "Try again, and check that " + provider.baseUrl() + " is the address of its API.");
  }

  private ToolError explain(HttpFailure failure) {
    if (failure.kind() == HttpFailure.Kind.TIMEOUT) {
      return RequestFailure.broken(
          ErrorCode.TIMEOUT,
          provider.name() + " did not answer in time.",
          "Try later, or raise model.timeout.");
    }
    return failure.kind() == HttpFailure.Kind.BROKEN || failure.kind() == HttpFailure.Kind.TOO_LARGE
        ? brokeOff(failure.getMessage())
        : RequestFailure.broken(
            ErrorCode.NETWORK,
            "Could not reach "
                + provider.name()
                + " at "
                + provider.baseUrl()
                + ": "
                + hideKey(failure.getMessage())
                + ".",
            "Check that it is running, and the address.");
  }

  private Http request(String method, String url) {
    Http http =
        Http.request(environment, method, url)
            .header("User-Agent", "selvedge/" + Version.CURRENT)
            .connectTimeout(TO_CONNECT);
    if (provider.wire() == Provider.Wire.ANTHROPIC) {
      http.header("anthropic-version", "2023-06-01");
    }
    return key.isEmpty()
        ? http
        : switch (provider.wire()) {
          case CHAT, RESPONSES -> http.header("Authorization", "Bearer " + key);
          case ANTHROPIC -> http.header("x-api-key", key);
          case GEMINI -> http.header("x-goog-api-key", key);
        };
  }

  private String hideKey(String text) {
    return key.length() < 8 ? text : text.replace(key, CredentialRedactor.PLACEHOLDER);
  }

  @Override
  public String toString() {
    return provider.name();
  }
}
