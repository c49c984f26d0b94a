package dev.selvedge.server.pages;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.access.Authenticator;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.RefusalLog;
import java.util.Optional;
import java.util.function.Consumer;

/** The field in which a person enters their key, and the check of what they entered. */
public record ApiKeyField(Authenticator authenticator, RefusalLog refusals) {
  public static Html field(Optional<String> problem) {
    Html input =
        Ui.input("key")
            .with("type", "password")
            .with("placeholder", "slv_…")
            .flag("required", true)
            .flag("autofocus", true);
    return Html.group(problem.map(text -> Ui.notice(Tone.BAD, text)), Ui.field("Your key", input));
  }

  public void check(
      Exchange exchange, String route, Consumer<Identity> accepted, Consumer<String> refused) {
    Identity identity;
    try {
      identity = authenticator.ofKey(exchange.parameter("key"));
    } catch (ToolError e) {
      if (e.code() != ErrorCode.UNAUTHENTICATED) {
        throw e;
      }
      refusals.record(exchange, route, Surface.PAGE, ErrorDocument.of(e));
      refused.accept(e.getMessage());
      return;
    }
    accepted.accept(identity);
  }
}
