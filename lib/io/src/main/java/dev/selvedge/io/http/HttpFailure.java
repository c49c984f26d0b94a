package dev.selvedge.io.http;

import static java.util.Objects.requireNonNull;

import dev.selvedge.formats.text.Units;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** A request that got no whole response. The message is a clause, to be put in a sentence. */
public final class HttpFailure extends IOException {
  private static final long serialVersionUID = 1;

  /** With the first four, the request surely never arrived. */
  public enum Kind {
    INVALID,
    UNKNOWN_HOST,
    UNREACHABLE,
    UNTRUSTED,
    TIMEOUT,
    TOO_LARGE,
    BROKEN
  }

  private final Kind kind;

  HttpFailure(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  static HttpFailure tooLarge(long limit) {
    return new HttpFailure(Kind.TOO_LARGE, "over the limit of " + Units.bytes(limit), null);
  }

  static HttpFailure of(Throwable cause) {
    if (cause instanceof HttpFailure known) {
      return known;
    }
    Kind kind =
        switch (cause) {
          case SSLHandshakeException _ -> Kind.UNTRUSTED;
          case ConnectException _, HttpConnectTimeoutException _ -> Kind.UNREACHABLE;
          default -> Kind.BROKEN;
        };
    String message = "no connection";
    for (Throwable inner = cause; inner != null; inner = inner.getCause()) {
      if (inner instanceof UnknownHostException || inner instanceof UnresolvedAddressException) {
        return new HttpFailure(Kind.UNKNOWN_HOST, "no such host", cause);
      }
      // The JDK's stream says only "closed", and keeps the reason as its cause.
      if (inner.getMessage() != null && List.of("no connection", "closed").contains(message)) {
        message = inner.getMessage();
      }
    }
    return new HttpFailure(kind, message, cause);
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
