package dev.selvedge.io.http;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Connects only to IP addresses that were checked. The JDK's client would look the name up again
 * after the check, so this uses Apache's, which takes a resolver.
 */
final class PinnedConnection {
  private PinnedConnection() {}

  static RequestLimitEnforcer.Connection open(
      HttpRequest wanted,
      byte @Nullable [] body,
      Proxies proxies,
      Duration connectTimeout,
      Consumer<InetAddress> check) {
    URI address = wanted.uri();
    HttpUriRequestBase request = new HttpUriRequestBase(wanted.method(), address);
    wanted.headers().map().forEach((name, values) -> request.setHeader(name, values.getFirst()));
    if (body != null) {
      request.setEntity(new ByteArrayEntity(body, null));
    }
    Optional<InetSocketAddress> proxy = proxies.to(address);
    CloseableHttpClient client =
        HttpClientBuilder.create()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setDnsResolver(new CheckedResolver(proxy.isPresent() ? _ -> {} : check))
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(Timeout.of(connectTimeout))
                            .build())
                    .build())
            .setProxy(proxy.map(to -> new HttpHost(to.getHostString(), to.getPort())).orElse(null))
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableAutomaticRetries()
            .build();
    FutureTask<RequestLimitEnforcer.Opened> response =
        new FutureTask<>(
            () -> {
              if (proxy.isPresent()) {
                checkIfKnown(address.getHost(), check);
              }
              return opened(address, client.executeOpen(null, request, null));
            });
    Thread.startVirtualThread(response);
    return new RequestLimitEnforcer.Connection(
        response,
        () -> {
          response.cancel(true);
          request.cancel();
          client.close(CloseMode.IMMEDIATE);
        });
  }

  private static void checkIfKnown(String host, Consumer<InetAddress> check) {
    try {
      Stream.of(InetAddress.getAllByName(host)).forEach(check);
    } catch (UnknownHostException _) {
      // Behind a proxy, often only the proxy can look outside names up.
    }
  }

  private static RequestLimitEnforcer.Opened opened(URI address, ClassicHttpResponse response)
      throws IOException {
    Map<String, List<String>> headers =
        Stream.of(response.getHeaders())
            .collect(
                groupingBy(
                    header -> header.getName().toLowerCase(Locale.ROOT),
                    mapping(Header::getValue, toList())));
    HttpEntity entity = response.getEntity();
    return new RequestLimitEnforcer.Opened(
        new Response(
            address, response.getCode(), HttpHeaders.of(headers, (_, _) -> true), new byte[0]),
        entity == null ? InputStream.nullInputStream() : entity.getContent());
  }

  private record CheckedResolver(Consumer<InetAddress> check) implements DnsResolver {
    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
      InetAddress[] found = InetAddress.getAllByName(host);
      Stream.of(found).forEach(check);
      return found;
    }

    @Override
    public String resolveCanonicalHostname(String host) {
      return host;
    }
  }
}
