package dev.selvedge.io.http;

import dev.selvedge.api.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The JDK clients behind {@link Http}, shared so that connections are used again. */
public final class HttpClients {
  static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** What the JDK fixes for a client, and not for each request. */
  record Key(
      Proxies proxies, boolean followsRedirects, @Nullable SSLContext trust, Duration connect) {}

  private static final Map<Key, HttpClient> SHARED = new ConcurrentHashMap<>();

  private HttpClients() {}

  /** For a library that sends its own requests. It uses the proxy, and follows no redirect. */
  public static HttpClient.Builder of(Environment environment) {
    return builder(plain(environment));
  }

  public static WebSocket.Builder webSocket(Environment environment) {
    return shared(plain(environment)).newWebSocketBuilder();
  }

  /** Call it before exiting: the JVM waits 300 ms for the selector thread of an open client. */
  public static void closeAll() {
    for (HttpClient client : SHARED.values()) {
      client.shutdownNow();
    }
    SHARED.clear();
  }

  static RequestLimitEnforcer.Connection open(Key key, HttpRequest request) {

    CompletableFuture<HttpResponse<InputStream>> pending =
        clientFor(key, request.uri()).sendAsync(request, HttpResponse.BodyHandlers.ofInputStream());
    return new RequestLimitEnforcer.Connection(
        pending.thenApply(
            got ->
                new RequestLimitEnforcer.Opened(
                    new Response(got.uri(), got.statusCode(), got.headers(), new byte[0]),
                    got.body())),
        () -> abort(pending));
  }

  static HttpClient clientFor(Key key, URI address) {
    boolean mayUseTls = key.followsRedirects() || !"http".equals(address.getScheme());
    return shared(mayUseTls ? key : new Key(key.proxies(), false, NoTls.CONTEXT, key.connect()));
  }

  private static void abort(CompletableFuture<HttpResponse<InputStream>> pending) {
    if (!pending.isDone()) {
      pending.cancel(true);
    }
    try {
      if (pending.isDone() && !pending.isCompletedExceptionally()) {
        pending.resultNow().body().close();
      }
    } catch (IOException _) {
      // Closing only cancels a subscription.
    }
  }

  private static Key plain(Environment environment) {
    return new Key(new Proxies(environment), false, null, CONNECT_TIMEOUT);
  }

  private static HttpClient shared(Key key) {
    return SHARED.computeIfAbsent(key, _ -> builder(key).build());
  }

  private static HttpClient.Builder builder(Key key) {
    // Over plain HTTP the default asks for an upgrade to HTTP/2, which many small servers
    // mishandle.
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(key.connect())
            .proxy(key.proxies())
            .followRedirects(
                key.followsRedirects() ? HttpClient.Redirect.NORMAL : HttpClient.Redirect.NEVER);
    if (key.trust() instanceof NoTls) {
      builder.sslParameters(new SSLParameters());
    }
    return key.trust() == null ? builder : builder.sslContext(key.trust());
  }

  /** A client loads the system's certificates unless given a context, which is slow to start. */
  private static final class NoTls extends SSLContext {
    static final NoTls CONTEXT = new NoTls();

    private NoTls() {
      super(null, null, "none");
    }
  }
}
