package dev.selvedge.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.http.HttpFailure.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that take {@code pinned} run on both clients. */
@Timeout(60)
class HttpTest {
  private static final Environment ENVIRONMENT = Environment.isolatedIn(Path.of("/"));

  private final List<HttpServer> servers = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", handler);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
    servers.add(server);
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  /** Sends pieces of a body of unstated length, 100 ms apart, and then ends it or falls silent. */
  private String drip(int pieces, int size, boolean ends) throws IOException {
    return serve(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          for (int piece = 0; piece < pieces; piece++) {
            exchange.getResponseBody().write(new byte[size]);
            exchange.getResponseBody().flush();
            Progress.NONE.pause("", Duration.ofMillis(100));
          }
          if (ends) {
            exchange.close();
          }
        });
  }

  private static Http get(String url, boolean pinned) {
    return pinned
        ? Http.get(ENVIRONMENT, url).checkingAddresses(_ -> {})
        : Http.get(ENVIRONMENT, url);
  }

  private static void assertFails(Kind kind, ThrowingCallable request) {
    assertThatThrownBy(request)
        .isInstanceOfSatisfying(
            HttpFailure.class, failure -> assertThat(failure.kind()).isEqualTo(kind));
  }

  private static void assertCancelled(ThrowingCallable request) {
    assertThatThrownBy(request)
        .isInstanceOfSatisfying(
            ToolError.class, error -> assertThat(error.code()).isEqualTo(ErrorCode.CANCELLED));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sendsTheRequestAndReturnsAnyStatus(boolean pinned) throws IOException {
    String url =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Retry-After", "7");
              String seen =
                  String.join(
                      " ",
                      exchange.getRequestMethod(),
                      exchange.getRequestHeaders().getFirst("User-Agent"),
                      exchange.getRequestHeaders().getFirst("Content-Type"),
                      new String(exchange.getRequestBody().readAllBytes(), UTF_8));
              reply(exchange, 429, seen.getBytes(UTF_8));
            });
    Http request = Http.post(ENVIRONMENT, url).json(Map.of("a", "é"));
    Response response = (pinned ? request.checkingAddresses(_ -> {}) : request).send();

    assertThat(response.text()).isEqualTo("POST selvedge application/json {\"a\":\"é\"}");
    assertThat(response.errorCode()).isEqualTo(ErrorCode.RATE_LIMITED);
    assertThat(response.retryAfter(Instant.EPOCH)).contains(Duration.ofSeconds(7));
    assertThatThrownBy(response::requireOk).hasMessageContaining("answered 429");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSizeLimitHoldsForStatedUnstatedAndCompressedBodies(boolean pinned) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(new byte[5_000]);
    }
    String compressed =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Content-Encoding", "gzip");
              reply(exchange, 200, packed.toByteArray());
            });
    for (String url :
        List.of(
            serve(exchange -> reply(exchange, 200, new byte[5_000])),
            drip(2, 2_500, true),
            compressed)) {
      assertThat(get(url, pinned).maxBytes(5_000).send().body()).isEqualTo(new byte[5_000]);
      assertFails(Kind.TOO_LARGE, get(url, pinned).maxBytes(4_999)::send);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTimeoutCoversHeadersAndASlowBody(boolean pinned) throws IOException {
    for (String url : List.of(serve(_ -> {}), drip(1_000, 1, true))) {
      assertFails(Kind.TIMEOUT, get(url, pinned).timeout(Duration.ofMillis(400))::send);
    }
  }

  @Test
  void anIdleTimeoutEndsOnlySilence() throws IOException {
    assertThat(get(drip(25, 1, true), false).idleTimeout(Duration.ofSeconds(2)).send().body())
        .hasSize(25);
    assertFails(
        Kind.TIMEOUT, get(drip(1, 1, false), false).idleTimeout(Duration.ofMillis(300))::send);
  }

  @Test
  void aFailureThatTheReaderSwallowsIsStillThrown() throws IOException {
    Http request = get(drip(1, 10, true), false).maxBytes(5);
    assertFails(
        Kind.TOO_LARGE,
        () ->
            request.stream(
                (_, body) -> {
                  try {
                    return body.readAllBytes();
                  } catch (IOException _) {
                    return new byte[0];
                  }
                }));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancellingEndsAWaitForHeadersOrForTheBody(boolean pinned) throws IOException {
    AtomicBoolean cancelled = new AtomicBoolean();
    Progress progress =
        new Progress() {
          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public boolean isCancelled() {
            return cancelled.get();
          }
        };
    assertCancelled(get(serve(_ -> cancelled.set(true)), pinned).cancelledBy(progress)::send);
    cancelled.set(false);
    Http stalled = get(drip(1, 1, false), pinned).cancelledBy(progress);
    assertCancelled(
        () ->
            stalled.stream(
                (_, body) -> {
                  cancelled.set(true);
                  return body.readAllBytes();
                }));
  }

  @Test
  void anInterruptEndsAReadAndIsKept() throws IOException {
    Http stalled = get(drip(1, 1, false), false);
    assertCancelled(
        () ->
            stalled.stream(
                (_, body) -> {
                  Thread.currentThread().interrupt();
                  return body.readAllBytes();
                }));
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aRedirectIsFollowedOnlyOnRequestAndWithoutTheCredential() throws IOException {
    String target =
        serve(
            exchange ->
                reply(
                    exchange,
                    200,
                    String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
                        .getBytes(UTF_8)));
    String url =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Location", target);
              reply(exchange, 302, new byte[0]);
            });

    assertThat(get(url, false).send().status()).isEqualTo(302);
    assertThat(get(url, true).send().status()).isEqualTo(302);
    assertThat(
            get(url, false).header("Authorization", "Bearer key").followRedirects().send().text())
        .isEqualTo("null");
  }

  @Test
  void theProxyIsThatOfTheGivenEnvironment() throws IOException {
    for (String name : List.of("first", "second")) {
      String proxy =
          serve(
              exchange ->
                  reply(exchange, 200, (name + " " + exchange.getRequestURI()).getBytes(UTF_8)));
      assertThat(
              Http.get(ENVIRONMENT.with("http_proxy", proxy), "http://service.invalid/a")
                  .send()
                  .text())
          .isEqualTo(name + " http://service.invalid/a");
    }
  }

  @Test
  void aRefusedAddressIsNotConnectedTo() throws IOException {
    AtomicBoolean reached = new AtomicBoolean();
    Http request =
        Http.get(ENVIRONMENT, serve(_ -> reached.set(true)))
            .checkingAddresses(
                address -> {
                  throw ToolError.forbidden("Not " + address.getHostAddress());
                });

    assertThatThrownBy(request::send).isInstanceOf(ToolError.class).hasMessage("Not 127.0.0.1");
    assertThat(reached).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequestThatNeverArrivedIsToldFromABrokenOne(boolean pinned) throws IOException {
    String url =
        serve(
            exchange -> {
              exchange.sendResponseHeaders(200, 10);
              throw new IOException("The server drops the connection");
            });
    assertFails(Kind.BROKEN, get(url, pinned)::send);
    stop();
    assertFails(Kind.UNREACHABLE, get(url, pinned)::send);
  }

  @Test
  void anInvalidHeaderIsRefusedWithoutQuotingIt() throws IOException {
    Http request = get(serve(_ -> {}), false).header("Authorization", "secret\nline");
    assertFails(Kind.INVALID, request::send);
    assertThatThrownBy(request::send).hasMessageNotContaining("secret").hasNoCause();
  }
}
