package dev.selvedge.server.oauth;

import static dev.selvedge.html.Html.tag;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationErrorResponse;
import com.nimbusds.oauth2.sdk.AuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.TemporaryTokens;
import dev.selvedge.server.access.TokenGenerator;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.pages.ApiKeyField;
import dev.selvedge.server.pages.PageFrame;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** The page on which a user enters their key, once, to let a program act for them. */
public record ConsentPage(
    ClientRegistration clients, TemporaryTokens grants, ApiKeyField prompt, PageFrame layout) {
  static final String PATH = "/oauth/authorize";
  private static final List<String> CARRIED =
      List.of(
          "client_id",
          "redirect_uri",
          "response_type",
          "code_challenge",
          "code_challenge_method",
          "state",
          "resource");

  public List<Endpoint> endpoints() {
    return List.of(
        new Endpoint(
            "GET", PATH, Endpoint.Style.PAGE, Audience.ANYONE, exchange -> serve(exchange, false)),
        new Endpoint(
            "POST", PATH, Endpoint.Style.PAGE, Audience.ANYONE, exchange -> serve(exchange, true)));
  }

  private void serve(Exchange exchange, boolean answered) {
    ClientRegistration.Client client =
        clients
            .find(exchange.parameter("client_id"))
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "This server does not know the program that sent you here. Remove the"
                            + " connector there, and add it again."));
    String given = exchange.parameter("redirect_uri");
    String redirect =
        given.isEmpty() && client.redirectUris().size() == 1
            ? client.redirectUris().getFirst()
            : given;
    if (!client.mayReturnTo(redirect)) {
      throw ToolError.invalid(
          "The program that sent you here asks to be answered at an address that it never"
              + " registered, so nothing was sent.");
    }
    try {
      checkRequest(exchange);
      if (!answered) {
        show(exchange, client, redirect, Optional.empty());
      } else if (!exchange.parameter("deny").isEmpty()) {
        throw new OAuthError("access_denied", "The user declined.");
      } else {
        prompt.check(
            exchange,
            PATH,
            identity -> approve(exchange, client, redirect, identity),
            problem -> show(exchange, client, redirect, Optional.of(problem)));
      }
    } catch (OAuthError e) {
      exchange.redirect(
          new AuthorizationErrorResponse(
                  URI.create(redirect),
                  e.error(),
                  State.parse(exchange.parameter("state")),
                  new Issuer(exchange.origin()),
                  ResponseMode.QUERY)
              .toURI()
              .toString());
    }
  }

  private static void checkRequest(Exchange exchange) {
    if (!exchange.parameter("response_type").equals("code")) {
      throw new OAuthError("unsupported_response_type", "response_type must be code.");
    }
    if (!exchange.parameter("code_challenge_method").equals("S256")
        || !exchange.parameter("code_challenge").matches("[\\w-]{43}")) {
      throw new OAuthError("invalid_request", "PKCE with S256 is required.");
    }
    DiscoveryDocuments.checkResource(exchange);
  }

  private void approve(
      Exchange exchange, ClientRegistration.Client client, String redirect, Identity identity) {
    clients.keep(client);
    TemporaryTokens.Grant grant =
        new TemporaryTokens.Grant(
            identity,
            TokenGenerator.name(""),
            client.clientId(),
            redirect,
            exchange.parameter("code_challenge"));
    AuthorizationCode code = new AuthorizationCode(grants.issue(TemporaryTokens.Kind.CODE, grant));
    exchange.redirect(
        new AuthorizationSuccessResponse(
                URI.create(redirect),
                code,
                null,
                State.parse(exchange.parameter("state")),
                new Issuer(exchange.origin()),
                ResponseMode.QUERY)
            .toURI()
            .toString());
  }

  private void show(
      Exchange exchange,
      ClientRegistration.Client client,
      String redirect,
      Optional<String> problem) {
    URI target = URI.create(redirect);
    String place = target.getScheme() + "://" + target.getRawAuthority();
    Html content =
        tag(
            "section.card.narrow",
            tag("h1", "Connect to Selvedge"),
            tag(
                "p",
                "A program that calls itself ",
                tag("strong", client.clientName()),
                " asks to use this server as you. You will be sent back to ",
                tag("code", place),
                "."),
            tag(
                "p.faint",
                "Go on only if you have just added Selvedge to that program. It gets a token with"
                    + " your key's role, never the key, and loses it when the key is revoked."),
            tag(
                    "form",
                    CARRIED.stream().map(name -> Ui.hidden(name, exchange.parameter(name))),
                    ApiKeyField.field(problem),
                    tag(
                        "div.row",
                        Ui.button(Tone.STRONG, "Connect"),
                        Ui.button(Tone.PLAIN, "Cancel")
                            .with("name", "deny")
                            .with("value", "yes")
                            .flag("formnovalidate", true)))
                .with("method", "post")
                .with("action", PATH));
    // A browser applies the form's policy to the redirect that follows it, and cannot name an IPv6
    // host there.
    layout.send(
        exchange,
        problem.isPresent() ? 401 : 200,
        "Connect",
        content,
        place.contains("[") ? target.getScheme() + ":" : place);
  }
}
