package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that notes each request and gives the replies that a test lines up. */
final class Shop implements AutoCloseable {
  record Seen(String line, Headers headers, String body) {}

  private record Reply(int status, String body, List<String> headers) {}

  final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  Shop() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              seen.add(
                  new Seen(
                      exchange.getRequestMethod() + " " + exchange.getRequestURI(),
                      exchange.getRequestHeaders(),
                      new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
              Reply reply = requireNonNullElse(replies.poll(), new Reply(200, "{}", List.of()));
              exchange.getResponseHeaders().set("Content-Type", "application/json");
              reply
                  .headers()
                  .forEach(
                      header ->
                          exchange
                              .getResponseHeaders()
                              .set(header.split(": ", 2)[0], header.split(": ", 2)[1]));
              if (reply.status() > 0) {
                exchange.sendResponseHeaders(reply.status(), reply.body().isEmpty() ? -1 : 0);
                exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
              }
              exchange.close();
            });
    server.start();
  }

  static String spec() throws URISyntaxException {
    return Path.of(Shop.class.getResource("shop.yaml").toURI()).toString();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Status 0 hangs up without a reply. Apostrophes in the body stand for quotes. */
  Shop next(int status, String body, String... headers) {
    replies.add(new Reply(status, body.replace('\'', '"'), List.of(headers)));
    return this;
  }

  List<String> lines() {
    return seen.stream().map(Seen::line).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
