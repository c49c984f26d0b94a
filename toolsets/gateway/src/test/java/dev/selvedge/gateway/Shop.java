package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that notes each request and gives the replies that a test lines up. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
final class Shop implements AutoCloseable {
  record Seen(String line, Headers headers, ByteBuffer bytes) {
    String body() {
      return new String(bytes.array(), UTF_8);
    }
  }

  private record Reply(int status, ByteBuffer body, List<String> headers) {}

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
                      ByteBuffer.wrap(exchange.getRequestBody().readAllBytes())));
              Reply reply =
                  requireNonNullElse(
                      replies.poll(),
                      new Reply(200, ByteBuffer.wrap("{}".getBytes(UTF_8)), List.of()));
              exchange.getResponseHeaders().set("Content-Type", "application/json");
              reply
                  .headers()
                  .forEach(
                      header ->
                          exchange
                              .getResponseHeaders()
                              .set(header.split(": ", 2)[0], header.split(": ", 2)[1]));
              if (reply.status() > 0) {
                exchange.sendResponseHeaders(reply.status(), !reply.body().hasRemaining() ? -1 : 0);
                exchange.getResponseBody().write(reply.body().array());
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
    return next(status, body.replace('\'', '"').getBytes(UTF_8), headers);
  }

  Shop next(int status, byte[] body, String... headers) {
    replies.add(new Reply(status, ByteBuffer.wrap(body), List.of(headers)));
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
