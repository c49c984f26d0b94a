package dev.selvedge.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * One outgoing HTTP request. Unless told otherwise it uses the environment's proxy, follows no
 * redirect (which would carry its headers to another host), may take 30 seconds and reads at most
 * 16 MiB. It may be sent more than once. Cancellation and an interrupt end it with a {@code
 * ToolError} of code {@code CANCELLED}.
 */
public final class Http {
  /** Reads a body as it arrives. The connection is released when this returns. */
  @FunctionalInterface
  public interface BodyReader<T> {
    T read(Response head, InputStream body) throws IOException;
  }

  private final String method;
  private final String url;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Proxies proxies;
  private byte @Nullable [] body;
  private HttpRequest.@Nullable BodyPublisher streamed;
  private boolean followsRedirects;
  private @Nullable SSLContext trust;
  private @Nullable Consumer<InetAddress> addressCheck;
  private Duration connectTimeout = HttpClients.CONNECT_TIMEOUT;
  private Duration timeout = Duration.ofSeconds(30);
  private boolean timesOnlySilence;
  private long maxBytes = 16 << 20;
  private Progress progress = Progress.NONE;

  private Http(Proxies proxies, String method, String url) {
    this.proxies = proxies;
    this.method = method;
    this.url = url;
    headers.put("User-Agent", "selvedge");
  }

  public static Http request(Environment environment, String method, String url) {
    return new Http(new Proxies(environment), method, url);
  }

  public static Http get(Environment environment, String url) {
    return request(environment, "GET", url);
  }

  public static Http post(Environment environment, String url) {
    return request(environment, "POST", url);
  }

  /** A request that uses no proxy, for the admin APIs of one's own machines. */
  public static Http direct(String method, String url) {
    return new Http(Proxies.NONE, method, url);
  }

  /** Replaces any header of that name. */
  public Http header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  public Http headers(Map<String, String> more) {
    headers.putAll(more);
    return this;
  }

  public Http body(String type, byte[] bytes) {
    body = bytes;
    return header("Content-Type", type);
  }

  /**
   * A body of {@code length} bytes that is read as it is sent. Not for {@link #checkingAddresses}.
   */
  public Http body(String type, long length, Supplier<InputStream> source) {
    streamed =
        length == 0
            ? null
            : HttpRequest.BodyPublishers.fromPublisher(
                HttpRequest.BodyPublishers.ofInputStream(source), length);
    return header("Content-Type", type);
  }

  /** Null leaves the request without a body. */
  public Http json(@Nullable Object value) {
    return value == null ? this : body("application/json", Json.compact(value).getBytes(UTF_8));
  }

  /** Takes a form that is encoded already. */
  public Http form(String encoded) {
    return body("application/x-www-form-urlencoded", encoded.getBytes(UTF_8));
  }

  /** Limits the whole exchange, so that a server that sends slowly cannot hold a call. */
  public Http timeout(Duration limit) {
    timeout = limit;
    timesOnlySilence = false;
    return this;
  }

  /** Limits each wait for more bytes instead of the whole, for downloads and event streams. */
  public Http idleTimeout(Duration limit) {
    timeout = limit;
    timesOnlySilence = true;
    return this;
  }

  public Http connectTimeout(Duration limit) {
    connectTimeout = limit;
    return this;
  }

  /** Limits the response's body, both as sent and decompressed. */
  public Http maxBytes(long limit) {
    maxBytes = limit;
    return this;
  }

  public Http cancelledBy(Progress caller) {
    progress = caller;
    return this;
  }

  /** Never from https to http, and no {@code Authorization} goes to another host. */
  public Http followRedirects() {
    followsRedirects = true;
    return this;
  }

  /** Trusts these certificates instead of the system's. Pass the same object each time. */
  public Http trusting(SSLContext certificates) {
    trust = certificates;
    return this;
  }

  /**
   * Shows each IP address of the host to {@code check}, which throws to refuse it, and connects
   * only to those it saw. Such a request follows no redirect and trusts the system's certificates.
   */
  public Http checkingAddresses(Consumer<InetAddress> check) {
    addressCheck = check;
    return this;
  }

  /** Builds the client for this request and sends nothing, so that other work can hide the wait. */
  public void prepare() {
    HttpClients.clientFor(key(), Addresses.parse(url));
  }

  private HttpClients.Key key() {
    return new HttpClients.Key(proxies, followsRedirects, trust, connectTimeout);
  }

  /** Returns a response of any status, with its whole body decompressed. */
  public Response send() throws HttpFailure {
    headers.putIfAbsent("Accept-Encoding", "gzip");
    return stream(
        (head, in) -> {
          byte[] bytes = in.readAllBytes();
          if (bytes.length == 0 || !head.header("Content-Encoding").matches("(?i)(x-)?gzip")) {
            return head.withBody(bytes);
          }
          try (InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            bytes = unpacked.readNBytes(Math.clamp(maxBytes + 1, 0, Integer.MAX_VALUE));
          }
          if (bytes.length > maxBytes) {
            throw HttpFailure.tooLarge(maxBytes);
          }
          return head.withBody(bytes);
        });
  }

  /** Hands over a response of any status once its headers have come, with the bytes as sent. */
  public <T> T stream(BodyReader<T> reader) throws HttpFailure {
    progress.checkCancelled();
    RequestLimitEnforcer exchange =
        new RequestLimitEnforcer(timeout, timesOnlySilence, maxBytes, progress);
    return exchange.read(connect(), reader);
  }

  private RequestLimitEnforcer.Connection connect() throws HttpFailure {
    try {
      HttpRequest.Builder builder =
          HttpRequest.newBuilder(URI.create(url))
              .method(
                  method,
                  body == null
                      ? requireNonNullElse(streamed, HttpRequest.BodyPublishers.noBody())
                      : HttpRequest.BodyPublishers.ofByteArray(body));
      headers.forEach(builder::header);
      HttpRequest request = builder.build();
      return addressCheck == null
          ? HttpClients.open(key(), request)
          : PinnedConnection.open(request, body, proxies, connectTimeout, addressCheck);
    } catch (IllegalArgumentException _) {
      // The cause is dropped, since it quotes the address or header, which may be a secret.
      throw new HttpFailure(
          HttpFailure.Kind.INVALID, "its address or a header is not valid in HTTP", null);
    }
  }
}
