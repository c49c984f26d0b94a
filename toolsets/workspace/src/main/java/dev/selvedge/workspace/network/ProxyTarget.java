package dev.selvedge.workspace.network;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a request to the proxy wants to go.
 *
 * @param forServer what to send a server that is reached directly; empty for a tunnel
 */
record ProxyTarget(String host, int port, String forServer) {
  private static final String HOST = "([\\w.-]{1,253}|\\[[\\p{XDigit}:.]{2,45}])";
  private static final Pattern TUNNEL =
      Pattern.compile("CONNECT " + HOST + ":(\\d{1,5}) HTTP/1\\.[01]");
  private static final Pattern PLAIN =
      Pattern.compile("([A-Z]+) (?i:http)://" + HOST + "(?::(\\d{1,5}))?(/\\S*)? (HTTP/1\\.[01])");

  /** Takes a request up to its empty line. Empty if it is none that a proxy serves. */
  static Optional<ProxyTarget> parse(String head) {
    String first = head.lines().findFirst().orElse("");
    Matcher tunnel = TUNNEL.matcher(first);
    if (tunnel.matches()) {
      return of(tunnel.group(1), tunnel.group(2), "");
    }
    Matcher plain = PLAIN.matcher(first);
    return !plain.matches()
        ? Optional.empty()
        : of(
            plain.group(2),
            requireNonNullElse(plain.group(3), "80"),
            plain.group(1)
                + " "
                + requireNonNullElse(plain.group(4), "/")
                + " "
                + plain.group(5)
                + "\r\n"
                + closingHeaders(head));
  }

  /** A connection that stayed open could carry a request for another host. */
  private static String closingHeaders(String head) {
    return head.lines()
            .skip(1)
            .filter(
                line ->
                    !line.isEmpty()
                        && !line.matches("(?is)(proxy-[\\w-]+|connection|keep-alive):.*"))
            .map(line -> line + "\r\n")
            .collect(joining())
        + "Connection: close\r\n\r\n";
  }

  private static Optional<ProxyTarget> of(String host, String digits, String forServer) {
    int port = Integer.parseInt(digits);
    String name = host.toLowerCase(Locale.ROOT);
    return port < 1 || port > 65_535
        ? Optional.empty()
        : Optional.of(
            new ProxyTarget(
                Set.of("127.0.0.1", "[::1]").contains(name) ? "localhost" : name, port, forServer));
  }

  boolean isTunnel() {
    return forServer.isEmpty();
  }

  /** The same for the user's own proxy. */
  String forProxy() {
    String place = host + ":" + port;
    return isTunnel()
        ? "CONNECT " + place + " HTTP/1.1\r\nHost: " + place + "\r\n\r\n"
        : forServer.replaceFirst(" ", " http://" + place);
  }
}
