package dev.selvedge.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hosted models, faked at the wire by aimock. Each instance is a script of replies, used in order.
 */
public final class MockModels {
  public static final String KEY = "a-key-for-the-mock";
  private static final JsonMapper JSON = new JsonMapper();
  private static final AtomicInteger SCRIPTS = new AtomicInteger();
  private static @Nullable Process server;
  private static String origin = "";

  private final String url = start() + "/" + SCRIPTS.incrementAndGet();

  /** The process ends when this one does, and closes its input. */
  private static synchronized String start() {
    try {
      if (server == null) {
        server = Node.script("models.mjs").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        origin = "http://127.0.0.1:" + server.inputReader().readLine();
      }
      return origin;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The variables that point every dialect here. */
  public Map<String, String> variables() {
    return Map.of(
        "OPENAI_BASE_URL",
        url + "/v1",
        "ANTHROPIC_BASE_URL",
        url,
        "GEMINI_BASE_URL",
        url + "/v1beta",
        "OLLAMA_BASE_URL",
        url + "/v1",
        "SELVEDGE_MODEL_CATALOG",
        url + "/catalog",
        "OPENAI_API_KEY",
        KEY,
        "ANTHROPIC_API_KEY",
        KEY,
        "GEMINI_API_KEY",
        KEY);
  }

  /**
   * Each reply is an aimock fixture; one with a {@code when} waits for a request with that text.
   */
  public MockModels reply(ObjectNode... replies) {
    Http.to(url).post("/replies", JSON.writeValueAsString(replies));
    return this;
  }

  /** Answers a GET of this path, such as {@code /v1/models} or {@code /catalog}. */
  public MockModels serve(String path, String json) {
    Http.to(url).post("/documents", JSON.writeValueAsString(Map.of(path, json.replace('\'', '"'))));
    return this;
  }

  /** A reply of exactly these events, in which a single quote stands for a double one. */
  public static ObjectNode streaming(String... events) {
    ObjectNode fixture = JSON.createObjectNode();
    for (String event : events) {
      fixture.withArrayProperty("events").add(event.replace('\'', '"'));
    }
    return fixture;
  }

  /** Each request so far, as its {@code path}, {@code headers} and {@code body}. */
  public List<JsonNode> requests() {
    return Http.to(url).get("/requests").json().valueStream().toList();
  }

  /** The last request's body, as text. */
  public String lastBody() {
    return requests().getLast().path("body").toString();
  }

  public static ObjectNode saying(String text) {
    ObjectNode fixture = JSON.createObjectNode();
    fixture.putObject("response").put("content", text);
    return fixture;
  }

  /** Takes pairs of a tool and its arguments, in which a single quote stands for a double one. */
  public static ObjectNode calling(String... toolsAndArguments) {
    ObjectNode fixture = JSON.createObjectNode();
    ArrayNode calls = fixture.putObject("response").putArray("toolCalls");
    for (int i = 0; i < toolsAndArguments.length; i += 2) {
      calls
          .addObject()
          .put("name", toolsAndArguments[i])
          .put("arguments", toolsAndArguments[i + 1].replace('\'', '"'));
    }
    return fixture;
  }

  public static ObjectNode refusing(int status, String message, int retryAfterSeconds) {
    ObjectNode fixture = JSON.createObjectNode();
    fixture
        .putObject("response")
        .put("status", status)
        .put("retryAfter", retryAfterSeconds)
        .putObject("error")
        .put("message", message);
    return fixture;
  }

  /** The reply, with the connection dropped part of the way through. */
  public static ObjectNode cut(ObjectNode reply) {
    return reply.put("chunkSize", 2).put("truncateAfterChunks", 6).put("latency", 5);
  }

  /** A reply that trickles for minutes. */
  public static ObjectNode endless() {
    return saying("and so on ".repeat(2_000)).put("latency", 50);
  }
}
