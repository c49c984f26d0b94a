package dev.selvedge.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.bench.Timings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;

/**
 * A model that answers at once, with a call to read a file or with a word, and times its caller.
 */
final class InstantModel implements AutoCloseable {
  private static final String EVENT =
      "data: {\"choices\":[{\"index\":0,\"delta\":%s,\"finish_reason\":\"%s\"}]}\n\n"
          + "data: [DONE]\n\n";

  /** A request: when it was read to its end, and when its reply was ready. */
  record Exchange(long readAt, long repliedAt, int bytes) {}

  final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  /** {@code calls} says, by a request's number, whether the reply is a call. */
  InstantModel(IntPredicate calls) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            int bytes = exchange.getRequestBody().readAllBytes().length;
            long readAt = System.nanoTime();
            int number = exchanges.size();
            byte[] reply =
                (calls.test(number)
                        ? EVENT.formatted(call(number), "tool_calls")
                        : EVENT.formatted("{\"content\":\"Done.\"}", "stop"))
                    .getBytes(UTF_8);
            exchanges.add(new Exchange(readAt, System.nanoTime(), bytes));
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    server.start();
  }

  private static String call(int number) {
    return "{\"tool_calls\":[{\"index\":0,\"id\":\"call%d\",\"type\":\"function\",\"function\":{\"name\":\"read_file\",\"arguments\":\"{\\\"path\\\":\\\"notes.txt\\\"}\"}}]}"
        .formatted(number);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  /** The times from each reply to the end of the next request. */
  Timings gaps(int from, int to, int step) {
    Timings gaps = new Timings();
    for (int i = from; i < to; i += step) {
      gaps.add((exchanges.get(i + 1).readAt() - exchanges.get(i).repliedAt()) / 1e9);
    }
    return gaps;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
