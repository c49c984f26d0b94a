package dev.selvedge.server.oauth;

import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.RefusalLog;
import java.util.function.Consumer;

/** A refusal in the form that OAuth clients understand. Its text never quotes what they sent. */
final class OAuthError extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final ErrorObject error;

  OAuthError(String code, String description) {
    super(description);
    this.error = new ErrorObject(code, description);
  }

  ErrorObject error() {
    return error;
  }

  /** Has a handler's refusals audited, and answered in that form. */
  static Consumer<Exchange> reporting(
      String route, RefusalLog refusals, Consumer<Exchange> handler) {
    return exchange -> {
      try {
        handler.accept(exchange);
      } catch (OAuthError e) {
        refusals.record(
            exchange,
            route,
            Surface.REST,
            ErrorDocument.of(new ToolError(ErrorCode.UNAUTHENTICATED, e.error.getDescription())));
        exchange.sendJson(
            e.error.equals(OAuth2Error.INVALID_CLIENT) ? 401 : 400, e.error.toJSONObject());
      }
    };
  }
}
