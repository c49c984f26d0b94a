package dev.selvedge.mcp.client.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Addresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One visit to a sign-in page: the code flow with PKCE, returning to a port on loopback. */
public final class AuthorizationCodeFlow implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private final TokenStore signIn;
  private final AuthorizationServer authority;
  private final HttpServer listener;
  private final URI redirect;
  private final TokenStore.Client client;
  private final State state = new State();
  private final CodeVerifier verifier = new CodeVerifier();
  private final CompletableFuture<AuthorizationResponse> returned = new CompletableFuture<>();

  private AuthorizationCodeFlow(
      TokenStore signIn, AuthorizationServer authority, HttpServer listener, URI redirect) {
    this.signIn = signIn;
    this.authority = authority;
    this.listener = listener;
    this.redirect = redirect;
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
    URI wanted =
        Addresses.parse(
            requireNonNullElse(signIn.settings().redirectUrl(), "http://127.0.0.1/callback"));
    if (!Addresses.isLoopback(wanted) || !wanted.getScheme().equals("http")) {
      throw ToolError.invalid(
          "oauth.redirect_url must be on this machine, such as http://127.0.0.1:8976/callback.");
    }
    HttpServer listener;
    try {
      listener =
          HttpServer.create(
              new InetSocketAddress(
                  InetAddress.getByName(wanted.getHost()), Math.max(0, wanted.getPort())),
              0);
    } catch (IOException e) {
      throw ToolError.io("listen at " + wanted, e);
    }
    listener.setExecutor(
        Thread::startVirtualThread); // Else one stalled request blocks the browser's.
    listener.start();
    try {
      AuthorizationCodeFlow login =
          new AuthorizationCodeFlow(
              signIn,
              authority,
              listener,
              URI.create(
                  "http://"
                      + wanted.getHost()
                      + ":"
                      + listener.getAddress().getPort()
                      + wanted.getRawPath()));
      listener.createContext("/", login::welcome);
      return login;
    } catch (RuntimeException e) {
      listener.stop(0);
      throw e;
    }
  }

  public String page() {
    AuthorizationRequest.Builder request =
        new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
            .endpointURI(signIn.exchanges().checked(authority.authorizationUrl()))
            .redirectionURI(redirect)
            .state(state)
            .codeChallenge(verifier, CodeChallengeMethod.S256)
            .scope(TokenStore.scopeOf(authority.scope()));
    signIn
        .withTarget(signIn.settings().authorizationParams(), client)
        .forEach(request::customParameter);
    return request.build().toURI().toString();
  }

  /** Waits for the browser, unless the address that it ended at is given, and stores the tokens. */
  public void finish(@Nullable String redirected, Progress progress) {
    if (redirected != null && !accept(redirected.strip().replaceFirst("^[^?]*\\?", ""))) {
      throw ToolError.invalid(
          "That address is not from this sign-in. Begin again, and paste all of the address that"
              + " the browser ends at.");
    }
    for (long start = System.nanoTime();
        !returned.isDone();
        progress.pause("Waiting for the browser", Duration.ofMillis(50))) {
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw new ToolError(
            ErrorCode.TIMEOUT,
            "Nobody signed in within " + Units.duration(TIMEOUT) + ". Begin again.");
      }
    }
    AuthorizationResponse answer = returned.join();
    boolean fromAnother =
        answer.getIssuer() != null
            ? (!authority.issuer().isEmpty()
                && !authority.issuer().equals(answer.getIssuer().getValue()))
            : authority.namesItself();
    if (fromAnother) {
      throw ToolError.forbidden(
          "The answer did not come from "
              + authority.issuer()
              + ", so it was not used. Check the server's url.");
    }
    AuthorizationCode code =
        answer.indicatesSuccess() ? answer.toSuccessResponse().getAuthorizationCode() : null;
    if (code == null) {
      ErrorObject error =
          answer.indicatesSuccess()
              ? new ErrorObject("no code")
              : answer.toErrorResponse().getErrorObject();
      throw ToolError.forbidden(
          "The sign-in was refused ("
              + Texts.shorten(requireNonNullElse(error.getDescription(), error.getCode()), 300)
              + "). Begin again.");
    }
    signIn.obtain(client, new AuthorizationCodeGrant(code, redirect, verifier), "");
  }

  @Override
  public void close() {
    listener.stop(1);
  }

  /** Any page can send a browser here, so one with the wrong state changes nothing. */
  private void welcome(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean ours = accept(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
      byte[] text =
          (ours
                  ? "You can close this page, and return to Selvedge."
                  : "This is not the sign-in that Selvedge waits for.")
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(ours ? 200 : 400, text.length);
      exchange.getResponseBody().write(text);
    }
  }

  private boolean accept(String query) {
    AuthorizationResponse answer;
    try {
      answer =
          AuthorizationResponse.parse(redirect, URLUtils.parseParameters(query.replace('#', '&')));
    } catch (ParseException | IllegalArgumentException _) {
      return false;
    }
    boolean ours =
        answer.getState() != null
            && MessageDigest.isEqual(
                state.getValue().getBytes(UTF_8), answer.getState().getValue().getBytes(UTF_8));
    if (ours) {
      returned.complete(answer);
    }
    return ours;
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
