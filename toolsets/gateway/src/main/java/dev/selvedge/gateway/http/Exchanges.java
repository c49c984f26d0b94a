package dev.selvedge.gateway.http;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.time.Duration;

/** Sends one API's requests within its limits, and words their failures. */
final class Exchanges {
  static final int LARGEST_REPLY = 64 << 20;

  /** An upload at this many bytes a second still ends in time. */
  private static final int SLOWEST_UPLOAD = 50_000;

  private final ApiConfig api;

  Exchanges(ApiConfig api) {
    this.api = api;
  }

  Response send(URI uri, Http request, long uploaded, int limit, Progress progress) {
    try {
      return request
          .timeout(Duration.ofSeconds(api.timeoutSeconds() + uploaded / SLOWEST_UPLOAD))
          .maxBytes(limit)
          .cancelledBy(progress)
          .send();
    } catch (HttpFailure e) {
      throw explain(uri.getAuthority(), e, limit);
    }
  }

  Response stream(URI uri, Http request, Http.BodyReader<Response> reader, Progress progress) {
    try {
      return request
          .idleTimeout(Duration.ofSeconds(api.timeoutSeconds()))
          .maxBytes(ApiTransport.MAX_FILE)
          .cancelledBy(progress)
          .stream(reader);
    } catch (HttpFailure e) {
      throw explain(uri.getAuthority(), e, LARGEST_REPLY);
    }
  }

  /** {@code UNAVAILABLE} means that the request surely never arrived. */
  private ToolError explain(String host, HttpFailure cause, int limit) {
    String said = cause.getMessage();
    return switch (cause.kind()) {
      case INVALID -> ToolError.invalid("Nothing was sent to " + host + ": " + said + ".");
      case UNTRUSTED ->
          said.matches("(?s).*(Received fatal alert|Remote host).*")
              ? new ToolError(
                  ErrorCode.UNAVAILABLE,
                  host
                      + " refused the TLS connection ("
                      + said
                      + "). If it wants a client certificate, give one that it knows with"
                      + " --client-cert.",
                  cause)
              : new ToolError(
                  ErrorCode.UNAVAILABLE,
                  "The certificate of "
                      + host
                      + " is not trusted ("
                      + (said.contains("PKIX") ? "no known authority signed it" : said)
                      + "). If it is the right one, pin it with --tls-sha256 or give its CA with"
                      + " --ca-bundle.",
                  cause);
      case UNKNOWN_HOST, UNREACHABLE ->
          new ToolError(
              ErrorCode.UNAVAILABLE,
              "Could not connect to " + host + ". Check that it is running, and its address.",
              cause);
      case TIMEOUT ->
          new ToolError(
              ErrorCode.TIMEOUT,
              host + " did not answer within " + api.timeoutSeconds() + " seconds.");
      case TOO_LARGE ->
          ToolError.tooLarge(
              "The reply is "
                  + said
                  + ". Narrow the request, or download it with save_to."
                  + (limit < LARGEST_REPLY
                      ? " That limit is set by Java's memory. " + HeapLimit.ADVICE
                      : ""));
      case BROKEN ->
          new ToolError(
              ErrorCode.NETWORK,
              "The connection to "
                  + host
                  + " failed ("
                  + Texts.shorten(said, 120)
                  + ")."
                  + ((api.url().startsWith("https") && api.tls().client() == null)
                      ? " If it wants a client certificate, give one with --client-cert."
                      : ""),
              cause);
    };
  }
}
