package dev.selvedge.gateway.config;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.spec.OperationName;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One service as the operator set it up. It is stored, so it names its secret without holding it.
 *
 * @param spec a path or URL; null where the profile says where the service serves its own
 * @param plainHttp whether addresses on a private network may be reached without TLS
 * @param secretHeaders for a header's name, the name of the secret that is its value
 * @param folders where files may be uploaded from and downloaded to
 */
public record ApiConfig(
    String name,
    Kind kind,
    String url,
    @Nullable String spec,
    Auth auth,
    Tls tls,
    Rules rules,
    double readRate,
    double writeRate,
    int timeoutSeconds,
    boolean plainHttp,
    Map<String, String> headers,
    Map<String, String> secretHeaders,
    List<String> folders) {
  public static final double USUAL_READ_RATE = 10;
  public static final double USUAL_WRITE_RATE = 2;
  public static final int USUAL_TIMEOUT = 30;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  /** Which profile applies. */
  public enum Kind {
    GENERIC,
    EDGECONNECT
  }

  /** How a credential is sent. */
  public enum Scheme {
    NONE,
    HEADER,
    BEARER,
    BASIC,
    QUERY,
    OAUTH
  }

  /**
   * A credential.
   *
   * @param name the header, the query parameter, the user or the OAuth client
   * @param prefix what goes before the secret in a header, or the OAuth scope
   * @param authorizationUrl the page at which a user signs in; null for client credentials
   */
  public record Auth(
      Scheme scheme,
      String secret,
      String name,
      String prefix,
      @Nullable String tokenUrl,
      @Nullable String authorizationUrl,
      @Nullable String redirectUrl,
      Map<String, String> tokenParams) {
    /** One that is not OAuth. */
    public Auth(Scheme scheme, String secret, String name, String prefix) {
      this(scheme, secret, name, prefix, null, null, null, Map.of());
    }
  }

  /** The files of a client certificate, and the name of the secret that opens a PKCS#12 one. */
  public record ClientCertificate(
      String file, @Nullable String keyFile, @Nullable String password) {}

  /** Whom to trust besides the system's authorities: one certificate, or a private CA in PEM. */
  public record Tls(
      @Nullable String sha256, @Nullable String caPem, @Nullable ClientCertificate client) {
    public static final Tls SYSTEM = new Tls(null, null, null);

    public Tls {
      if (sha256 != null) {
        sha256 =
            sha256
                .replaceFirst("(?i)^sha-?256( fingerprint)?\\s*[=:]", "")
                .replaceAll("[:\\s]", "")
                .toLowerCase(Locale.ROOT);
        if (!sha256.matches("[0-9a-f]{64}")) {
          throw ToolError.invalid(
              "A certificate's SHA-256 fingerprint has 64 hexadecimal digits. `openssl x509 -noout"
                  + " -fingerprint -sha256` prints it.");
        }
      }
    }
  }

  /** What the operator allows, and the paths that they have added to the profile's lists. */
  public record Rules(
      boolean writes,
      boolean getOnly,
      boolean passthrough,
      boolean unconfirmedWrites,
      List<String> allowHighRisk,
      List<String> readPosts,
      List<String> sideEffectGets,
      List<String> blocked,
      List<String> secretFields) {
    public static final Rules READ_ONLY = Json.bind(Json.object(), Rules.class);
  }

  public ApiConfig {
    if (!NAME.matcher(name).matches()) {
      throw ToolError.invalid("An API's name has up to 64 letters, digits, '_', '.' and '-'.");
    }
    url = checked(url, plainHttp).toString().replaceFirst("/+$", "");
    if (URI.create(url).getRawQuery() != null) {
      throw ToolError.invalid(
          "An API's URL cannot have a query. For a key that goes there, use --auth query.");
    }
    Stream.of(auth.tokenUrl(), auth.authorizationUrl())
        .filter(Objects::nonNull)
        .forEach(address -> checked(address, plainHttp));
  }

  /** Whether a spec's location is a web address, and not a file. */
  public static boolean isUrl(String location) {
    return location.matches("(?i)https?://.*");
  }

  /** Refuses an address over which a credential could be overheard. */
  public static URI checked(String address, boolean plainHttp) {
    try {
      URI uri = new URI(address.contains("://") ? address.strip() : "https://" + address.strip());
      if (uri.getHost() == null || uri.getRawUserInfo() != null || uri.getRawFragment() != null) {
        throw new URISyntaxException(address, "no plain host");
      }
      if (!uri.getScheme().equals("https")
          && !(uri.getScheme().equals("http")
              && (plainHttp || LOOPBACK.matcher(uri.getHost()).matches()))) {
        throw ToolError.invalid(
            uri.getHost()
                + " must be reached over https; for plain http on a private network, add"
                + " --plain-http.");
      }
      return uri;
    } catch (URISyntaxException _) {
      throw ToolError.invalid(
          "That is no usable URL. Write it like https://host/path, with no password in it.");
    }
  }

  /** Scheme, host and port, which no request of this API may leave. */
  public String origin() {
    return originOf(URI.create(url));
  }

  public static String originOf(URI uri) {
    int usualPort = "http".equals(uri.getScheme()) ? 80 : 443;
    return (uri.getScheme() + "://" + uri.getHost()).toLowerCase(Locale.ROOT)
        + (uri.getPort() < 0 || uri.getPort() == usualPort ? "" : ":" + uri.getPort());
  }

  /** The URL's path followed by the spec's base path, with what they share appearing once. */
  public String basePath(String ofSpec) {
    return joined(URI.create(url).getRawPath(), ofSpec);
  }

  /** Two paths, one after the other, with what they share appearing once. */
  public static String joined(String first, String second) {
    List<String> own = OperationName.segmentsOf(first);
    List<String> base = OperationName.segmentsOf(second);
    int shared = Math.min(own.size(), base.size());
    while (!own.subList(own.size() - shared, own.size()).equals(base.subList(0, shared))) {
      shared--;
    }
    return Stream.concat(own.stream(), base.stream().skip(shared))
        .map(part -> "/" + part)
        .collect(joining());
  }

  public boolean allowsWrites() {
    return rules.writes() && !rules.getOnly();
  }
}
