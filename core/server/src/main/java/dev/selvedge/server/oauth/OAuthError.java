package dev.selvedge.server.oauth;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.Refusals;
import java.util.function.Consumer;

/** A refusal in the form that OAuth clients understand. Its text never quotes what they sent. */
final class OAuthError extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final String code;
  private final String description;

  OAuthError(String code, String description) {
    super(description);
    this.code = code;
    this.description = description;
  }

  String code() {
    return code;
  }

  String description() {
    return description;
  }

  /** Has a handler's refusals audited, and answered in that form. */
  static Consumer<Exchange> reporting(String route, Refusals refusals, Consumer<Exchange> handler) {
    return exchange -> {
      try {
        handler.accept(exchange);
      } catch (OAuthError e) {
        refusals.record(
            exchange,
            route,
            Surface.REST,
            ErrorDocument.of(new ToolError(ErrorCode.UNAUTHENTICATED, e.description)));
        exchange.sendJson(
            e.code.equals("invalid_client") ? 401 : 400,
            Json.object().put("error", e.code).put("error_description", e.description));
      }
    };
  }
}
