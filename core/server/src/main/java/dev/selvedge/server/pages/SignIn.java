package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.api.web.SignInLinks;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.OidcVerifier;
import dev.selvedge.server.access.SignInLinkIssuer;
import dev.selvedge.server.access.TemporaryTokens;
import dev.selvedge.server.access.TemporaryTokens.Grant;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Endpoint.Style;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.PageShell;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Starts and ends browser sessions, by key or by link. */
public record SignIn(
    TemporaryTokens grants, ApiKeyField prompt, PageFrame layout, FormSubmissions forms) {
  static final String PATH = "/sign-in";
  static final String OUT_PATH = "/sign-out";

  /** We never hear that a provider has closed an account, so its users' sessions are short. */
  private static final Duration PROVIDER_SESSION = Duration.ofHours(12);

  public List<Endpoint> endpoints() {
    return List.of(
        new Endpoint(
            "GET",
            PATH,
            Style.PAGE,
            Audience.ANYONE,
            exchange -> ask(exchange, 200, exchange.parameter("next"), Optional.empty())),
        new Endpoint("POST", PATH, Style.PAGE, Audience.ANYONE, this::withKey),
        new Endpoint(
            "GET", SignInLinkIssuer.PATH + "{link}", Style.PAGE, Audience.ANYONE, this::withLink),
        new Endpoint("POST", OUT_PATH, Style.PAGE, Audience.READER, this::signOut),
        new Endpoint(
            "POST", SignInLinks.END_OTHER_SESSIONS, Style.PAGE, Audience.READER, this::endOthers));
  }

  /** The page for a failure. To someone who is not signed in, that is the sign-in form. */
  public void showFailure(Exchange exchange, ErrorDocument failure) {
    int status = failure.code().httpStatus();
    if (status == 401) {
      String query = exchange.request().getQueryString();
      String here = exchange.request().getRequestURI() + (query == null ? "" : "?" + query);
      ask(exchange, 401, exchange.method().equals("GET") ? here : "/", Optional.empty());
      return;
    }
    layout.send(
        exchange,
        status,
        PageShell.titleOf(failure),
        PageShell.explain(
            failure, status == 403 ? Ui.link(PATH, "Sign in with a key") : Html.group()));
  }

  private void ask(Exchange exchange, int status, String next, Optional<String> problem) {
    if (layout.personal()) {
      layout.send(
          exchange,
          status,
          "Sign in",
          tag(
              "section.card.narrow",
              tag("h1", "Sign in"),
              tag(
                  "p",
                  "These pages are for this home's owner. To open them again, run this in a"
                      + " terminal:"),
              Ui.copyable("selvedge ui")));
      return;
    }
    Html form =
        Ui.form(
            exchange.proof(),
            PATH,
            Ui.hidden("next", next),
            ApiKeyField.field(problem),
            Ui.button(Tone.STRONG, "Sign in"));
    layout.send(
        exchange,
        status,
        "Sign in",
        tag(
            "section.card.narrow",
            tag("h1", "Sign in"),
            form,
            tag(
                "p.faint",
                "This server's operator hands out keys. To see your own activity without one at"
                    + " hand, run ",
                tag("code", "selvedge you"),
                " or ask your agent for it.")));
  }

  private void withKey(Exchange exchange) {
    String next = exchange.parameter("next");
    prompt.check(
        exchange,
        PATH,
        identity -> begin(exchange, identity, next),
        problem -> ask(exchange, 401, next, Optional.of(problem)));
  }

  private void withLink(Exchange exchange) {
    // Chat programs look at links with HEAD, which must not use one up.
    if (exchange.request().getMethod().equals("HEAD")) {
      exchange.send(200);
      return;
    }
    Optional<Grant> link = grants.spend(TemporaryTokens.Kind.LINK, exchange.parameter("link"));
    if (link.isEmpty()) {
      layout.send(
          exchange,
          410,
          "This link no longer works",
          tag(
              "section.card.narrow",
              tag("h1", "This link no longer works"),
              tag(
                  "p",
                  "A link opens once, within ten minutes. For a new one, run ",
                  tag("code", layout.personal() ? "selvedge ui" : "selvedge you"),
                  layout.personal() ? "." : " or ask your agent."),
              exchange
                  .session()
                  .map(_ -> tag("p", Ui.link("/", "You are still signed in; go on")))));
      return;
    }
    Identity linked = link.get().identity();
    String next = requireNonNullElse(link.get().destination(), "/");
    if (exchange
        .session()
        .map(Grant::identity)
        .filter(own -> own.caller().equals(linked.caller()) && own.role().includes(linked.role()))
        .isPresent()) {
      exchange.redirect(within(next));
    } else {
      begin(exchange, linked, next);
    }
  }

  private void begin(Exchange exchange, Identity identity, String next) {
    exchange.session().ifPresent(grants::end);
    Duration life =
        identity.caller().startsWith(OidcVerifier.CALLER)
            ? PROVIDER_SESSION
            : TemporaryTokens.Kind.SESSION.life();
    setCookie(
        exchange, grants.issue(TemporaryTokens.Kind.SESSION, Grant.to(identity, null), life), life);
    exchange.redirect(within(next));
  }

  private void signOut(Exchange exchange) {
    exchange.session().ifPresent(grants::end);
    setCookie(exchange, "", Duration.ZERO);
    exchange.redirect(PATH);
  }

  private void endOthers(Exchange exchange) {
    grants.endSessions(
        exchange.identity().orElseThrow().caller(),
        exchange.session().map(Grant::family).orElse(""));
    forms.redirect(
        exchange,
        new PageResponse.Redirect(exchange.parameter(PageRequest.FORM_PAGE))
            .saying(
                "Every other browser and connected program is signed out, and unused links no"
                    + " longer work."));
  }

  private static void setCookie(Exchange exchange, String value, Duration life) {
    String secure = exchange.origin().startsWith("https") ? "; Secure" : "";
    exchange.with(
        "Set-Cookie",
        exchange.cookieName()
            + "="
            + value
            + "; Path=/; Max-Age="
            + life.toSeconds()
            + "; HttpOnly; SameSite=Lax"
            + secure);
  }

  /** The path itself if it stays on this server, and else the first page. */
  static String within(String path) {
    return path.matches("/(?!/)[!-\\[\\]-~]*") ? path : "/";
  }
}
