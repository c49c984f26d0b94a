package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.api.web.SignInLinks;
import dev.selvedge.formats.json.Json;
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
import java.util.Map;
import java.util.Optional;

/** Starts and ends browser sessions, by key or by link. */
public record SignIn(
    TemporaryTokens grants, ApiKeyField prompt, PageFrame layout, FormSubmissions forms) {
  static final String PATH = "/sign-in";
  static final String OUT_PATH = "/sign-out";

  /** We never hear that a provider has closed an account, so its users' sessions are short. */
  private static final Duration PROVIDER_SESSION = Duration.ofHours(12);

  private static final String UNSENT = "unsent";
  private static final String NOT_DONE = "Your session had ended, so the form was not acted on.";

  record Unsent(Map<String, String> fields) {}

  public List<Endpoint> endpoints() {
    return List.of(
        new Endpoint(
            "GET",
            PATH,
            Style.PAGE,
            Audience.ANYONE,
            exchange -> ask(exchange, 200, exchange.parameter("next"), "", Optional.empty())),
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
      askAgain(exchange);
      return;
    }
    layout.send(
        exchange,
        status,
        PageShell.titleOf(failure),
        PageShell.explain(
            failure, status == 403 ? Ui.link(PATH, "Sign in with a key") : Html.group()));
  }

  /**
   * A form that came too late travels with the sign-in form, so a stranger's post stores nothing.
   */
  private void askAgain(Exchange exchange) {
    if (exchange.method().equals("GET")) {
      String query = exchange.request().getQueryString();
      String here = exchange.request().getRequestURI() + (query == null ? "" : "?" + query);
      ask(exchange, 401, here, "", Optional.empty());
      return;
    }
    Map<String, String> entered;
    try {
      entered = exchange.path().equals(OUT_PATH) ? Map.of() : FormSubmissions.entered(exchange);
    } catch (ToolError _) {
      // No form of ours sends what cannot be read.
      entered = Map.of();
    }
    String page = entered.getOrDefault(PageRequest.FORM_PAGE, "");
    ask(
        exchange,
        401,
        page,
        page.isEmpty() ? "" : Json.compact(new Unsent(entered)),
        Optional.empty());
  }

  private void ask(
      Exchange exchange, int status, String next, String unsent, Optional<String> problem) {
    Html late = unsent.isEmpty() ? Html.group() : Ui.notice(Tone.BAD, NOT_DONE);
    if (layout.personal()) {
      layout.send(
          exchange,
          status,
          "Sign in",
          tag(
              "section.card.narrow",
              tag("h1", "Sign in"),
              late,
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
            Ui.hidden(UNSENT, unsent),
            ApiKeyField.field(problem),
            Ui.button(Tone.STRONG, "Sign in"));
    layout.send(
        exchange,
        status,
        "Sign in",
        tag(
            "section.card.narrow",
            tag("h1", "Sign in"),
            late,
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
    String unsent = exchange.parameter(UNSENT);
    prompt.check(
        exchange,
        PATH,
        identity -> {
          if (unsent.isEmpty()) {
            begin(exchange, identity);
            exchange.redirect(within(next));
          } else {
            Map<String, String> entered = Json.read(unsent, Unsent.class).fields();
            forms.returnTo(
                exchange,
                begin(exchange, identity),
                new FormOutcome(
                    next,
                    List.of(new Notice(Tone.BAD, NOT_DONE + " Send it again.")),
                    entered,
                    null,
                    null));
          }
        },
        problem -> ask(exchange, 401, next, unsent, Optional.of(problem)));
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
        .isEmpty()) {
      begin(exchange, linked);
    }
    exchange.redirect(within(next));
  }

  /** Returns the new session's cookie. */
  private String begin(Exchange exchange, Identity identity) {
    exchange.session().ifPresent(grants::end);
    Duration life =
        identity.caller().startsWith(OidcVerifier.CALLER)
            ? PROVIDER_SESSION
            : TemporaryTokens.Kind.SESSION.life();
    String cookie = grants.issue(TemporaryTokens.Kind.SESSION, Grant.to(identity, null), life);
    setCookie(exchange, cookie, life);
    return cookie;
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
  public static String within(String path) {
    return path.matches("/(?!/)[!-\\[\\]-~]*") ? path : "/";
  }
}
