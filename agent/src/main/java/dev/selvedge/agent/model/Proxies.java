package dev.selvedge.agent.model;

import dev.selvedge.api.Environment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Sends HTTPS through {@code HTTPS_PROXY}, but for the hosts in {@code NO_PROXY}. */
public final class Proxies extends ProxySelector {
  private final Environment environment;

  public Proxies(Environment environment) {
    this.environment = environment;
  }

  @Override
  public List<Proxy> select(URI address) {
    String host = String.valueOf(address.getHost());
    boolean exempt =
        !address.getScheme().equalsIgnoreCase("https")
            || Stream.of(variable("NO_PROXY").orElse("").split("[,\\s]+", -1))
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .anyMatch(
                    entry -> entry.equals("*") || host.equals(entry) || host.endsWith("." + entry));
    return List.of(
        variable("HTTPS_PROXY")
            .filter(_ -> !exempt)
            .map(written -> URI.create(written.contains("://") ? written : "http://" + written))
            .map(
                proxy ->
                    new Proxy(
                        Proxy.Type.HTTP,
                        new InetSocketAddress(
                            proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort())))
            .orElse(Proxy.NO_PROXY));
  }

  /** There is no second proxy to try. */
  @Override
  public void connectFailed(URI address, SocketAddress proxy, IOException failure) {}

  private Optional<String> variable(String name) {
    return environment.variable(name).or(() -> environment.variable(name.toLowerCase(Locale.ROOT)));
  }
}
