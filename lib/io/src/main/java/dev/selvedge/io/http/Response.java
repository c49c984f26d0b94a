package dev.selvedge.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A server's answer. {@code uri} is the address after any redirects. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Response(URI uri, int status, HttpHeaders headers, byte[] body) {
  Response withBody(byte[] bytes) {
    return new Response(uri, status, headers, bytes);
  }

  public boolean isSuccess() {
    return status / 100 == 2;
  }

  /** The header's first value; empty if the server sent none. */
  public String header(String name) {
    return headers.firstValue(name).orElse("");
  }

  /** The body as UTF-8, which JSON always is. */
  public String text() {
    return new String(body, UTF_8);
  }

  public Optional<Duration> retryAfter(Instant now) {
    return RetryAfter.read(header(RetryAfter.HEADER), now);
  }

  /** The code for a status that is no success. */
  public ErrorCode errorCode() {
    return switch (status) {
      case 401 -> ErrorCode.UNAUTHENTICATED;
      case 403 -> ErrorCode.FORBIDDEN;
      case 404, 410 -> ErrorCode.NOT_FOUND;
      case 409, 412, 423 -> ErrorCode.CONFLICT;
      case 429 -> ErrorCode.RATE_LIMITED;
      case 408, 504 -> ErrorCode.TIMEOUT;
      default -> status / 100 == 4 ? ErrorCode.VALIDATION : ErrorCode.NETWORK;
    };
  }

  /** Throws for a download that gave any status but 200. */
  public Response requireOk() {
    String said = uri.getHost() + " answered " + status + " for " + uri.getRawPath() + ". ";
    return switch (status) {
      case 200 -> this;
      case 401, 403 ->
          throw new ToolError(ErrorCode.UNAUTHENTICATED, said + "Check that you may read it.");
      case 404, 410 -> throw ToolError.notFound(said + "Check the address.");
      case 429 -> throw new ToolError(ErrorCode.RATE_LIMITED, said + "Try again later.");
      default -> throw new ToolError(ErrorCode.NETWORK, said + "Try again later.");
    };
  }
}
