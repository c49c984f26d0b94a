package dev.selvedge.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.math.BigInteger;
import java.net.IDN;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads web addresses as people write them, and says what kind of place one names. */
public final class Addresses {
  private static final int MAX_LENGTH = 8_192;
  private static final Pattern PARTS = Pattern.compile("(?is)(https?)://([^/?#\\\\]*+)([^#]*+).*");
  private static final Pattern UNSAFE =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  /**
   * The IPv4 blocks that IANA lists as not globally reachable, with multicast and what lies above.
   */
  private static final List<String> PRIVATE =
      List.of(
          "0.0.0.0/8",
          "10.0.0.0/8",
          "100.64.0.0/10",
          "127.0.0.0/8",
          "169.254.0.0/16",
          "172.16.0.0/12",
          "192.0.0.0/24",
          "192.0.2.0/24",
          "192.168.0.0/16",
          "198.18.0.0/15",
          "198.51.100.0/24",
          "203.0.113.0/24",
          "224.0.0.0/3",
          // Azure's host agent has a public address that only its guests reach.
          "168.63.129.16/32",
          // Teredo, documentation and 6to4, inside IPv6's global block.
          "2001::/32",
          "2001:db8::/32",
          "2002::/16");

  private static final Pattern USER_INFO =
      Pattern.compile("(?i)(https?://|://(?=[^/\\s:@]*+:))[^/\\s]*@");

  private Addresses() {}

  /** The text with no user name or password in any address that it holds. */
  public static String withoutCredentials(String text) {
    return USER_INFO.matcher(text).replaceAll("$1");
  }

  /** Undoes percent escapes, and leaves a stray percent sign or a plus as it is. */
  public static String unescape(String written) {
    return URLDecoder.decode(
        written.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** An http or https address, escaped where it must be, and without its fragment. */
  public static URI parse(String written) {
    Matcher parts = PARTS.matcher(written.strip());
    if (written.length() > MAX_LENGTH || !parts.matches()) {
      throw ToolError.invalid(
          "A web address starts with https:// or http://, and has at most "
              + Units.number(MAX_LENGTH)
              + " characters.");
    }
    if (parts.group(2).contains("@")) {
      throw ToolError.invalid(
          "A web address may not hold a user name or password. Leave them out.");
    }
    try {
      URI address =
          new URI(
                  (parts.group(1) + "://" + IDN.toASCII(parts.group(2))).toLowerCase(Locale.ROOT)
                      + escape(parts.group(3)))
              .parseServerAuthority();
      if (address.getHost() == null || address.getPort() > 65_535) {
        throw new URISyntaxException("", "no host, or no such port");
      }
      return address;
    } catch (URISyntaxException | IllegalArgumentException _) {
      throw ToolError.invalid(
          "'" + Texts.shorten(parts.group(2), 100) + "' is no host and port. Check the address.");
    }
  }

  /** Escapes what a path or query may not hold, and leaves escapes as they are. */
  public static String escape(String pathAndQuery) {
    return UNSAFE
        .matcher(pathAndQuery)
        .replaceAll(
            found ->
                HexFormat.of()
                    .withPrefix("%")
                    .withUpperCase()
                    .formatHex(found.group().getBytes(UTF_8)));
  }

  /** The scheme, the host, and a port that is not the usual one. */
  public static String origin(URI address) {
    int port = address.getPort();
    boolean usual = port < 0 || port == ("https".equalsIgnoreCase(address.getScheme()) ? 443 : 80);
    return (address.getScheme() + "://" + address.getHost() + (usual ? "" : ":" + port))
        .toLowerCase(Locale.ROOT);
  }

  public static String pathAndQuery(URI address) {
    return (address.getRawPath().isEmpty() ? "/" : address.getRawPath())
        + (address.getRawQuery() == null ? "" : "?" + address.getRawQuery());
  }

  /** Whether it names this machine, without asking a name server. */
  public static boolean isLoopback(URI address) {
    return LOOPBACK.matcher(String.valueOf(address.getHost())).matches();
  }

  /** Whether nobody on the network can read what is sent there. */
  public static boolean isConfidential(URI address) {
    return "https".equals(address.getScheme()) || isLoopback(address);
  }

  /**
   * Whether it is on the open internet, and not this machine, its network or a cloud's own service.
   */
  public static boolean isPublic(InetAddress address) {
    byte[] bytes = address.getAddress();
    // NAT64 carries an IPv4 address in its last four bytes.
    byte[] meant = isIn(bytes, "64:ff9b::/96") ? Arrays.copyOfRange(bytes, 12, 16) : bytes;
    return (meant.length == 4 || isIn(meant, "2000::/3"))
        && PRIVATE.stream().noneMatch(block -> isIn(meant, block));
  }

  /** False for a host name, which is not looked up, and for a block that is none. */
  static boolean isInBlock(String host, String block) {
    try {
      return isIn(InetAddress.ofLiteral(host).getAddress(), block);
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private static boolean isIn(byte[] address, String block) {
    String[] parts = block.split("/", 2);
    byte[] start = InetAddress.ofLiteral(parts[0]).getAddress();
    int free = start.length * 8 - Integer.parseInt(parts[1]);
    return start.length == address.length
        && new BigInteger(1, start)
            .shiftRight(free)
            .equals(new BigInteger(1, address).shiftRight(free));
  }
}
