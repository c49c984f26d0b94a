package dev.selvedge.skills.rank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.search.text.TermTokenizer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** A model server on loopback. By default it embeds: each word of a text adds to one dimension. */
public final class FakeModel implements AutoCloseable {
  /** A reply's body, or null for HTTP 500. */
  public volatile Function<JsonNode, String> answer = FakeModel::embeddings;

  public final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  public volatile String authorization = "";

  private final CountDownLatch closed = new CountDownLatch(1);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  public FakeModel() throws IOException {
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::serve);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  /** Every text that was sent to be embedded. */
  public List<String> inputs() {
    return requests.stream()
        .flatMap(body -> body.path("input").valueStream())
        .map(JsonNode::asString)
        .toList();
  }

  /** An answer that never comes. */
  public String hang() {
    try {
      closed.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  public static String embeddings(JsonNode request) {
    return request
        .path("input")
        .valueStream()
        .map(
            text -> {
              int[] vector = new int[96];
              TermTokenizer.terms(TermTokenizer.of(text.asString()))
                  .forEach(term -> vector[Math.floorMod(term.hashCode(), 96)]++);
              return "{\"embedding\":" + Arrays.toString(vector) + "}";
            })
        .collect(joining(",", "{\"data\":[", "]}"));
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request =
          Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8), "request");
      authorization = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
      String body = answer.apply(request);
      requests.add(request);
      exchange.sendResponseHeaders(body == null ? 500 : 200, 0);
      exchange.getResponseBody().write(String.valueOf(body).getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
  }
}
