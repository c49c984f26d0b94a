package dev.selvedge.io.http;

import dev.selvedge.api.Environment;
import java.net.http.HttpClient;
import java.time.Duration;

/** Starts every HTTP client, so that all reach the network in the same way. */
public final class HttpClients {
  private static final Duration CONNECT = Duration.ofSeconds(10);

  private HttpClients() {}

  /** A client that goes through the environment's {@link Proxies}, and follows no redirect. */
  public static HttpClient.Builder of(Environment environment) {
    return direct().proxy(new Proxies(environment));
  }

  /** The same without a proxy, for the admin APIs of one's own machines. */
  public static HttpClient.Builder direct() {
    // Over plain HTTP the default asks for an upgrade to HTTP/2, which many small servers
    // mishandle.
    return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT);
  }
}
