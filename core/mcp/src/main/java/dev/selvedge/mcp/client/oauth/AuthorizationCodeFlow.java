package dev.selvedge.mcp.client.oauth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.LoopbackRedirect;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One visit to a sign-in page: the code flow with PKCE, returning to a port on loopback. */
public final class AuthorizationCodeFlow implements AutoCloseable {

  private final TokenStore signIn;
  private final AuthorizationServer authority;
  private final LoopbackRedirect listener;
  private final URI redirect;
  private final TokenStore.Client client;

  private final CodeVerifier verifier = new CodeVerifier();

  private AuthorizationCodeFlow(
      TokenStore signIn, AuthorizationServer authority, LoopbackRedirect listener) {
    this.signIn = signIn;
    this.authority = authority;
    this.listener = listener;
    this.redirect = listener.address();
    this.client =
        requireNonNullElse(signIn.settings().clientId(), "").isBlank()
            ? register(signIn, authority, redirect)
            : signIn.configuredClient(authority);
  }

  static AuthorizationCodeFlow begin(TokenStore signIn, AuthorizationServer authority) {
    if (authority.authorizationUrl().isEmpty()) {
      throw ToolError.invalid(
          signIn.name() + " has no sign-in page. Give it oauth.authorization_url.");
    }
    signIn.exchanges().checked(authority.authorizationUrl());
    LoopbackRedirect listener =
        new LoopbackRedirect(
            requireNonNullElse(signIn.settings().redirectUrl(), "http://127.0.0.1/callback"),
            "oauth.redirect_url");
    try {
      return new AuthorizationCodeFlow(signIn, authority, listener);
    } catch (RuntimeException e) {
      listener.close();
      throw e;
    }
  }

  public String page() {
    AuthorizationRequest.Builder request =
        new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
            .endpointURI(signIn.exchanges().checked(authority.authorizationUrl()))
            .redirectionURI(redirect)
            .state(new State(listener.state()))
            .codeChallenge(verifier, CodeChallengeMethod.S256)
            .scope(TokenStore.scopeOf(authority.scope()));
    signIn
        .withTarget(signIn.settings().authorizationParams(), client)
        .forEach(request::customParameter);
    return request.build().toURI().toString();
  }

  /** Waits for the browser, unless the address that it ended at is given, and stores the tokens. */
  public void finish(@Nullable String redirected, Progress progress) {
    Map<String, String> answer = listener.await(redirected, progress);
    String issuer = answer.get("iss");
    boolean fromAnother =
        issuer != null
            ? (!authority.issuer().isEmpty() && !authority.issuer().equals(issuer))
            : authority.namesItself();
    if (fromAnother) {
      throw ToolError.forbidden(
          "The answer did not come from "
              + authority.issuer()
              + ", so it was not used. Check the server's url.");
    }
    String code = answer.getOrDefault("code", "");
    if (code.isBlank() || answer.containsKey("error")) {
      throw ToolError.forbidden(
          "The sign-in was refused ("
              + Texts.shorten(
                  answer.getOrDefault("error_description", answer.getOrDefault("error", "no code")),
                  300)
              + "). Begin again.");
    }
    signIn.obtain(
        client, new AuthorizationCodeGrant(new AuthorizationCode(code), redirect, verifier), "");
  }

  @Override
  public void close() {
    listener.close();
  }

  /** RFC 7591. */
  private static TokenStore.Client register(
      TokenStore signIn, AuthorizationServer authority, URI redirect) {
    String remedy =
        " Register one there, and give the server oauth.client_id and oauth.redirect_url.";
    if (authority.registrationUrl().isEmpty()) {
      throw ToolError.invalid(signIn.name() + " lets only known clients sign in." + remedy);
    }
    ClientMetadata wanted = new ClientMetadata();
    wanted.setName("Selvedge");
    wanted.setCustomField("application_type", "native");
    wanted.setTokenEndpointAuthMethod(ClientAuthenticationMethod.NONE);
    wanted.setRedirectionURI(redirect);
    wanted.setGrantTypes(
        new LinkedHashSet<>(List.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN)));
    wanted.setResponseTypes(Set.of(ResponseType.CODE));
    OAuthRequests.Answer answer =
        signIn.exchanges().post(authority.registrationUrl(), wanted.toJSONObject());
    String id = answer.json().path("client_id").asString("");
    if (!answer.isOk() || id.isBlank()) {
      throw ToolError.forbidden(
          signIn.name() + " did not register this client (" + answer.complaint() + ")." + remedy);
    }
    String method = answer.json().path("token_endpoint_auth_method").asString("");
    return new TokenStore.Client(
        authority.tokenUrl(),
        id,
        answer.json().path("client_secret").stringValue(""),
        method.isEmpty() ? authority.takesSecretInForm() : !method.contains("basic"),
        authority.resource());
  }
}
