package dev.selvedge.io.http;

import dev.selvedge.api.Environment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proxy that {@code HTTPS_PROXY} or {@code HTTP_PROXY} names, less {@code NO_PROXY} and
 * loopback.
 */
public final class Proxies extends ProxySelector {
  private static final List<String> NAMES = List.of("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY");
  static final Proxies NONE = new Proxies(Map.of());

  private final Map<String, String> variables;

  private Proxies(Map<String, String> variables) {
    this.variables = variables;
  }

  public Proxies(Environment environment) {
    this(new HashMap<>());
    for (String name : NAMES) {
      environment
          .variable(name)
          .or(() -> environment.variable(name.toLowerCase(Locale.ROOT)))
          .ifPresent(value -> variables.put(name, value));
    }
  }

  public Optional<InetSocketAddress> to(URI address) {

    boolean exempt =
        Addresses.isLoopback(address)
            || Stream.of(
                    variable("NO_PROXY").orElse("").toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
                .anyMatch(entry -> covers(entry, address));
    return variable("https".equals(address.getScheme()) ? "HTTPS_PROXY" : "HTTP_PROXY")
        .filter(_ -> !exempt)
        .map(written -> Addresses.parse("http://" + written.replaceFirst("^(\\w+://)?(.*@)?", "")))
        .map(
            proxy ->
                InetSocketAddress.createUnresolved(
                    proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort()));
  }

  @Override
  public List<Proxy> select(URI address) {
    return List.of(
        to(address).map(proxy -> new Proxy(Proxy.Type.HTTP, proxy)).orElse(Proxy.NO_PROXY));
  }

  @Override
  public void connectFailed(URI address, SocketAddress proxy, IOException failure) {
    // There is no second proxy to try, and the request reports its own failure.
  }

  /** An entry is a domain with those under it, with or without a port, or a block of addresses. */
  private static boolean covers(String entry, URI address) {
    String host = String.valueOf(address.getHost()).toLowerCase(Locale.ROOT);
    if (entry.contains("/")) {
      return Addresses.isInBlock(host, entry);
    }
    String name = entry.replaceFirst("^\\*?\\.", "");
    int port =
        address.getPort() >= 0 ? address.getPort() : "https".equals(address.getScheme()) ? 443 : 80;
    return name.equals("*")
        || Stream.of(host, host + ":" + port)
            .anyMatch(
                place ->
                    place.equals(name)
                        || place.equals("[" + name + "]")
                        || (!name.isEmpty() && place.endsWith("." + name)));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Proxies same && variables.equals(same.variables);
  }

  @Override
  public int hashCode() {
    return variables.hashCode();
  }
}
