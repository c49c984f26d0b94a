package dev.selvedge.server.http;

import static dev.selvedge.server.ServerSettings.items;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.runtime.home.Settings;
import dev.selvedge.server.ServerSettings;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks where a request comes from and what it thinks it is talking to, before anything else. */
public final class OriginCheck {
  private static final Pattern AUTHORITY =
      Pattern.compile("(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(:\\d{1,5})?");

  /**
   * A request that may come in.
   *
   * @param origin the server's address as this client should know it
   */
  record Arrival(InetAddress client, String origin, Optional<String> foreignSite) {}

  private final Optional<String> publicUrl;
  private final Set<String> hosts = new HashSet<>(Set.of("localhost"));
  private final List<String> sites;
  private final CidrSet clients;
  private final CidrSet proxies;

  /** A {@code personal} server is not the one at the public URL. */
  public OriginCheck(Settings settings, boolean personal) {
    publicUrl =
        Optional.of(settings.get(ServerSettings.PUBLIC_URL))
            .filter(url -> !personal && !url.isBlank())
            .map(url -> originIn(url, ServerSettings.PUBLIC_URL));
    publicUrl.ifPresent(url -> hosts.add(hostOf(url)));
    items(settings, ServerSettings.ALLOWED_HOSTS)
        .forEach(host -> hosts.add(hostOf(host.toLowerCase(Locale.ROOT))));
    sites =
        items(settings, ServerSettings.ALLOWED_ORIGINS).stream()
            .map(site -> originIn(site, ServerSettings.ALLOWED_ORIGINS.setting()))
            .toList();
    clients =
        new CidrSet(
            items(settings, ServerSettings.ALLOWED_CLIENTS),
            ServerSettings.ALLOWED_CLIENTS.setting().key());
    proxies =
        new CidrSet(
            items(settings, ServerSettings.TRUSTED_PROXIES),
            ServerSettings.TRUSTED_PROXIES.setting().key());
  }

  public Optional<String> publicUrl() {
    return publicUrl;
  }

  Arrival check(HttpServletRequest request) {
    InetAddress peer = CidrSet.address(request.getRemoteAddr()).orElseThrow();
    InetAddress client = clientBehind(peer, request);
    if (!clients.isEmpty() && !clients.contains(client)) {
      throw ToolError.forbidden(
          "Your address may not use this server. Its operator can add it to"
              + " serve.allowed_clients.");
    }
    // A page that rebinds its own name to our address must send that name, so addresses are
    // harmless.
    String host = requireNonNullElse(request.getHeader("Host"), "").toLowerCase(Locale.ROOT);
    Matcher parts = AUTHORITY.matcher(host);
    if (!parts.matches()
        || !(hosts.contains(parts.group(1)) || CidrSet.address(parts.group(1)).isPresent())) {
      throw ToolError.forbidden(
          "The server does not answer to this host name. Its operator can set serve.public_url or"
              + " serve.allowed_hosts.");
    }
    boolean secure =
        proxies.contains(peer) && "https".equalsIgnoreCase(request.getHeader("X-Forwarded-Proto"));
    String direct = withoutUsualPort((secure ? "https://" : "http://") + host);
    String origin = publicUrl.orElse(direct);
    Optional<String> site =
        Optional.ofNullable(request.getHeader("Origin"))
            .map(sent -> sent.toLowerCase(Locale.ROOT))
            .filter(sent -> !sent.equals(origin) && !sent.equals(direct));
    if (site.isPresent() && !sites.contains(site.get())) {
      throw ToolError.forbidden(
          "Pages of that site may not call this server. Its operator can add the site to"
              + " serve.allowed_origins.");
    }
    return new Arrival(client, origin, site);
  }

  /** Each trusted proxy vouches for the hop before it, and for nothing further. */
  private InetAddress clientBehind(InetAddress peer, HttpServletRequest request) {
    String chain = String.join(",", Collections.list(request.getHeaders("X-Forwarded-For")));
    InetAddress client = peer;
    for (String hop : List.of(chain.split(",", -1)).reversed()) {
      if (chain.isBlank() || !proxies.contains(client)) {
        break;
      }
      client =
          CidrSet.address(hop)
              .orElseThrow(
                  () ->
                      ToolError.invalid(
                          "X-Forwarded-For holds something that is no address. Check the proxy."));
    }
    return client;
  }

  private static String hostOf(String address) {
    return address.replaceFirst("^https?://", "").replaceFirst("(:\\d+)?/?$", "");
  }

  private static String originIn(String url, Setting<?> setting) {
    String origin = url.strip().toLowerCase(Locale.ROOT).replaceFirst("/+$", "");
    if (!origin.matches("https?://" + AUTHORITY.pattern())) {
      throw ToolError.invalid(
          setting.key()
              + " takes a scheme and a host with no path, such as https://selvedge.example.com.");
    }
    return withoutUsualPort(origin);
  }

  private static String withoutUsualPort(String origin) {
    return origin.replaceFirst(origin.startsWith("https") ? ":443$" : ":80$", "");
  }
}
