package dev.selvedge.channels;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;
import tools.jackson.databind.JsonNode;

/** A chat service on loopback: JSON routes and a socket, which a test fills in as its API says. */
final class FakeService implements AutoCloseable {
  record Request(String path, String query, String authorization, String agent, JsonNode body) {}

  record Answer(int status, String json) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Map<String, Function<Request, Answer>> routes = new ConcurrentHashMap<>();
  private final BlockingQueue<JsonNode> frames = new LinkedBlockingQueue<>();
  private final BlockingQueue<WebSocket> opened = new LinkedBlockingQueue<>();
  private final HttpServer http;
  private final WebSocketServer sockets;

  FakeService() throws Exception {
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    http = HttpServer.create(loopback, 0);
    http.setExecutor(Thread::startVirtualThread);
    http.createContext("/", this::serve);
    http.start();
    CountDownLatch started = new CountDownLatch(1);
    sockets =
        new WebSocketServer(loopback, 1) {
          @Override
          public void onOpen(WebSocket socket, ClientHandshake handshake) {
            opened.add(socket);
          }

          @Override
          public void onMessage(WebSocket socket, String text) {
            frames.add(Json.parse(text, "A frame"));
          }

          @Override
          public void onStart() {
            started.countDown();
          }

          @Override
          public void onClose(WebSocket socket, int code, String reason, boolean remote) {}

          @Override
          public void onError(WebSocket socket, Exception error) {}
        };
    sockets.start();
    started.await();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Request request =
          new Request(
              exchange.getRequestURI().getPath(),
              String.valueOf(exchange.getRequestURI().getQuery()),
              exchange.getRequestHeaders().getFirst("Authorization"),
              exchange.getRequestHeaders().getFirst("User-Agent"),
              Json.parse(body.isEmpty() ? "{}" : body, "A request"));
      requests.add(request);
      Answer answer =
          routes.entrySet().stream()
              .filter(route -> request.path().matches(route.getKey()))
              .findFirst()
              .map(route -> route.getValue().apply(request))
              .orElse(new Answer(404, "{}"));
      byte[] bytes = quoted(answer.json()).getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  static String quoted(String json) {
    return json.replace('\'', '"');
  }

  void on(String path, Function<Request, Answer> handler) {
    routes.put(path, handler);
  }

  void on(String path, String json) {
    on(path, _ -> new Answer(200, json));
  }

  /** Stands for the wait of a long poll that has nothing to give. */
  static void linger() {
    LockSupport.parkNanos(30_000_000);
  }

  String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  String socketUrl() {
    return "ws://127.0.0.1:" + sockets.getPort();
  }

  WebSocket nextSocket() throws InterruptedException {
    return Objects.requireNonNull(opened.poll(60, TimeUnit.SECONDS), "nobody connected");
  }

  JsonNode nextFrame() throws InterruptedException {
    return Objects.requireNonNull(frames.poll(60, TimeUnit.SECONDS), "no frame came");
  }

  List<Request> to(String path) {
    return requests.stream().filter(request -> request.path().matches(path)).toList();
  }

  List<Request> await(String path, int count) throws InterruptedException {
    return Servers.eventually(() -> to(path), seen -> seen.size() >= count);
  }

  @Override
  public void close() throws InterruptedException {
    http.stop(0);
    sockets.stop();
  }
}
