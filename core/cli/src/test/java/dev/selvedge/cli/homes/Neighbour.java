package dev.selvedge.cli.homes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.runtime.Core;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** One loopback server in the place of every outside service: a model, Telegram and a pet shop. */
final class Neighbour implements AutoCloseable {
  static final String ANSWER = "Cast on 40 stitches.";

  private static final String MESSAGES =
      """
      {"ok":true,"result":[
        {"update_id":1,"message":{"message_id":1,"text":"Hello","from":{"id":7,"username":"knitter"},"chat":{"id":7,"type":"private"}}},
        {"update_id":2,"message":{"message_id":2,"text":"May I?","from":{"id":8,"username":"stranger"},"chat":{"id":8,"type":"private"}}}]}
      """;

  private final HttpServer server;
  private final AtomicBoolean delivered = new AtomicBoolean();
  private volatile String lastPrompt = "";

  Neighbour() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  String lastPrompt() {
    return lastPrompt;
  }

  /** Surroundings in which every address that has a default leads here. */
  Environment around(Path user) {
    Environment environment = Environment.isolatedIn(user);
    try (Core core = SampleHome.open(environment)) {
      for (Setting<?> setting : core.settings().all()) {
        if (String.valueOf(setting.fallback()).matches("https?://.*")) {
          environment = environment.with(setting.variable(), url());
        }
      }
    }
    // The other providers are never asked without a key.
    for (String provider : List.of("OPENAI", "OLLAMA", "LMSTUDIO")) {
      environment = environment.with(provider + "_BASE_URL", url() + "/v1");
    }
    return environment.with("SELVEDGE_PLUGINS_HUB", "{defaults: false, sources: []}");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String path = exchange.getRequestURI().getPath();
      if (path.endsWith("/completions")) {
        lastPrompt = request;
      }
      String body =
          switch (path.substring(path.lastIndexOf('/') + 1)) {
            case "completions" ->
                """
                data: {"choices":[{"delta":{"content":"%s"},"finish_reason":"stop"}]}

                data: [DONE]

                """
                    .formatted(ANSWER);
            case "getUpdates" ->
                delivered.getAndSet(true) ? "{\"ok\":true,\"result\":[]}" : MESSAGES;
            case "getMe", "sendMessage", "sendChatAction" ->
                "{\"ok\":true,\"result\":{\"id\":1,\"username\":\"bot\"}}";
            case "pets" -> "[{\"id\":1,\"name\":\"Rex\"}]";
            default -> "";
          };
      byte[] bytes = body.getBytes(UTF_8);
      exchange
          .getResponseHeaders()
          .add("Content-Type", body.startsWith("data:") ? "text/event-stream" : "application/json");
      exchange.sendResponseHeaders(body.isEmpty() ? 404 : 200, body.isEmpty() ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
