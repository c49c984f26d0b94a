package dev.selvedge.workspace.web;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Proxies;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One request, within limits of size and time, with no redirect and no cookie. The JDK's client
 * would look a name up again after the check; this one connects to the numbers that were checked.
 */
record Fetcher(Environment environment, Progress progress) {
  static final int MAX_BYTES = 16 << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** {@code type} and {@code location} are empty where the server gave none. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Reply(int status, String type, String location, byte[] body) {}

  /** A {@code body} makes it a POST. */
  Reply fetch(
      URI address,
      Map<String, String> headers,
      @Nullable JsonNode body,
      Consumer<InetAddress> guard) {
    HttpUriRequestBase request = new HttpUriRequestBase(body == null ? "GET" : "POST", address);
    headers.forEach(request::setHeader);
    if (body != null) {
      request.setEntity(new StringEntity(Json.compact(body), ContentType.APPLICATION_JSON));
    }
    FutureTask<Reply> reply = new FutureTask<>(() -> exchange(address, request, guard));
    Thread.startVirtualThread(reply);
    try {
      for (long start = System.nanoTime();
          !reply.isDone();
          progress.pause("Waiting for " + address.getHost(), Duration.ofMillis(10))) {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw new ToolError(
              ErrorCode.TIMEOUT,
              address.getHost()
                  + " did not answer within "
                  + Units.duration(PATIENCE)
                  + ". Try again later.");
        }
      }
    } finally {
      request.cancel();
    }
    if (reply.state() == Future.State.SUCCESS) {
      return reply.resultNow();
    }
    throw switch (reply.exceptionNow()) {
      case ToolError refusal -> refusal;
      case UnknownHostException _ ->
          new ToolError(
              ErrorCode.NETWORK,
              "There is no host " + address.getHost() + ". Check the address and the network.");
      case Throwable other ->
          new ToolError(
              ErrorCode.NETWORK,
              "Could not read from "
                  + address.getAuthority()
                  + " ("
                  + Texts.shorten(String.valueOf(other.getMessage()), 200)
                  + "). Check the address, or try again later.",
              other);
    };
  }

  private Reply exchange(URI address, HttpUriRequestBase request, Consumer<InetAddress> guard)
      throws IOException {
    Optional<InetSocketAddress> proxy = new Proxies(environment).to(address);
    if (proxy.isPresent()) {
      try {
        Stream.of(InetAddress.getAllByName(address.getHost())).forEach(guard);
      } catch (UnknownHostException _) {
        // Behind a proxy, often only the proxy can look outside names up.
      }
    }
    try (CloseableHttpClient client =
            HttpClients.custom()
                .setConnectionManager(
                    PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(new Guarded(proxy.isPresent() ? _ -> {} : guard))
                        .setDefaultConnectionConfig(
                            ConnectionConfig.custom()
                                .setConnectTimeout(Timeout.ofSeconds(15))
                                .build())
                        .build())
                .setProxy(
                    proxy
                        .map(through -> new HttpHost(through.getHostString(), through.getPort()))
                        .orElse(null))
                .setUserAgent("selvedge")
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableAutomaticRetries()
                .build();
        ClassicHttpResponse response = client.executeOpen(null, request, null)) {
      HttpEntity entity = response.getEntity();
      byte[] body = entity == null ? new byte[0] : entity.getContent().readNBytes(MAX_BYTES + 1);
      if (body.length > MAX_BYTES) {
        request.cancel(); // Closing alone would read on to the end.
        throw ToolError.tooLarge(
            "The answer is over the limit of "
                + Units.bytes(MAX_BYTES)
                + ". Ask for something smaller.");
      }
      return new Reply(
          response.getCode(), header(response, "Content-Type"), header(response, "Location"), body);
    }
  }

  private static String header(ClassicHttpResponse response, String name) {
    return Optional.ofNullable(response.getFirstHeader(name)).map(Header::getValue).orElse("");
  }

  private record Guarded(Consumer<InetAddress> guard) implements DnsResolver {
    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
      InetAddress[] found = InetAddress.getAllByName(host);
      Stream.of(found).forEach(guard);
      return found;
    }

    @Override
    public String resolveCanonicalHostname(String host) {
      return host;
    }
  }
}
