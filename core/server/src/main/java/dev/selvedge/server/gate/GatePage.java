package dev.selvedge.server.gate;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.web.SignInGate;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.PageShell;
import java.net.URLEncoder;
import java.util.Base64;

/**
 * The page that asks a visitor to sign in. It stands on the application's hostname, so it loads
 * nothing.
 */
final class GatePage {
  static final String SIGN_IN = SignInGate.PREFIX + "sign-in";
  static final String FIELD = "secret";

  private static final String STYLE =
      ":root{color-scheme:light dark;font:16px/1.5"
          + " system-ui,sans-serif}main{max-width:22rem;margin:15vh auto;padding:0"
          + " 1rem}h1{font-size:1.4rem;overflow-wrap:anywhere}input,button{font:inherit;box-sizing:border-box;width:100%;padding:.5rem;margin:.25rem"
          + " 0 .75rem}[role=alert]{color:light-dark(#b42318,#ff9c92)}";
  private static final String POLICY =
      "default-src 'none'; frame-ancestors 'none'; form-action 'self'; style-src 'sha256-"
          + Base64.getEncoder().encodeToString(Sha256.digest().digest(STYLE.getBytes(UTF_8)))
          + "'";

  private GatePage() {}

  static void send(
      Exchange exchange,
      int status,
      SignInGate.Rule rule,
      boolean hasProvider,
      String next,
      String problem) {
    if (!exchange.header("Accept").orElse("").contains("text/html")) {
      exchange
          .with(
              "WWW-Authenticate",
              rule.team() == null ? "Basic realm=\"Selvedge\", charset=\"UTF-8\"" : "Bearer")
          .send(
              status,
              "text/plain; charset=utf-8",
              ((problem.isEmpty() ? "This application needs a sign-in." : problem) + "\n")
                  .getBytes(UTF_8));
      return;
    }
    String title = "Sign in to " + rule.application();
    String label =
        rule.team() == null
            ? "Password"
            : rule.password() == null ? "Your Selvedge key" : "Your Selvedge key, or the password";
    Html content =
        tag(
            "main",
            tag("h1", title),
            problem.isEmpty() ? null : tag("p", problem).with("role", "alert"),
            hasProvider && rule.team() != null
                ? tag(
                    "p",
                    tag("a", "Sign in with your team's account")
                        .with(
                            "href",
                            ProviderSignIn.START + "?next=" + URLEncoder.encode(next, UTF_8)))
                : null,
            tag(
                    "form",
                    Ui.hidden("next", next),
                    tag(
                        "label",
                        label,
                        tag("input")
                            .with("type", "password")
                            .with("name", FIELD)
                            .with("autocomplete", "current-password")
                            .flag("required", true)
                            .flag("autofocus", true)),
                    tag("button", "Sign in"))
                .with("method", "post")
                .with("action", SIGN_IN));
    String page =
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\""
            + " content=\"width=device-width, initial-scale=1\">"
            + tag("title", title)
            + "<style>"
            + STYLE
            + "</style>"
            + content
            + "</html>";
    exchange
        .with("Content-Security-Policy", POLICY)
        .send(status, PageShell.TYPE, page.getBytes(UTF_8));
  }
}
