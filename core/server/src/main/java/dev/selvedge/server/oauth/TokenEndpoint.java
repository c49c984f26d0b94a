package dev.selvedge.server.oauth;

import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.server.access.TemporaryTokens;
import dev.selvedge.server.access.TemporaryTokens.Grant;
import dev.selvedge.server.access.TemporaryTokens.Kind;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.RefusalLog;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Trades a code or a refresh token for new tokens, and revokes them (RFC 7009). */
public record TokenEndpoint(ClientRegistration clients, TemporaryTokens grants) {
  static final String PATH = "/oauth/token";
  static final String REVOCATION_PATH = "/oauth/revoke";

  public List<Endpoint> endpoints(RefusalLog refusals) {
    return List.of(
        new Endpoint(
            "POST",
            PATH,
            Endpoint.Style.API,
            Audience.ANYONE,
            OAuthError.reporting(PATH, refusals, this::trade)),
        new Endpoint("POST", REVOCATION_PATH, Endpoint.Style.API, Audience.ANYONE, this::revoke));
  }

  private void trade(Exchange exchange) {
    String client = exchange.parameter("client_id");
    if (clients.find(client).isEmpty()) {
      throw new OAuthError("invalid_client", "Send the client_id that registration gave.");
    }
    DiscoveryDocuments.checkResource(exchange);
    Predicate<Grant> own = grant -> client.equals(grant.client());
    Optional<Tokens> issued =
        switch (exchange.parameter("grant_type")) {
          case "authorization_code" ->
              renew(
                  Kind.CODE, exchange.parameter("code"), own.and(grant -> proves(exchange, grant)));
          case "refresh_token" -> renew(Kind.REFRESH, exchange.parameter("refresh_token"), own);
          default ->
              throw new OAuthError(
                  "unsupported_grant_type",
                  "grant_type must be authorization_code or refresh_token.");
        };
    exchange.sendJson(
        200,
        issued
            .map(tokens -> new AccessTokenResponse(tokens).toJSONObject())
            .orElseThrow(
                () ->
                    new OAuthError(
                        "invalid_grant",
                        "The code or token is expired, used, revoked or not this client's. Sign in"
                            + " again.")));
  }

  /** One transaction, so that a kill never spends a token without its successor being stored. */
  private Optional<Tokens> renew(Kind kind, String secret, Predicate<Grant> fits) {
    return grants
        .database()
        .write(
            _ ->
                grants
                    .spend(kind, secret)
                    .filter(fits)
                    .map(
                        grant ->
                            new Tokens(
                                new BearerAccessToken(
                                    grants.issue(Kind.ACCESS, grant),
                                    Kind.ACCESS.life().toSeconds(),
                                    null),
                                new RefreshToken(grants.issue(Kind.REFRESH, grant)))));
  }

  private static boolean proves(Exchange exchange, Grant grant) {
    String redirect = exchange.parameter("redirect_uri");
    try {
      CodeVerifier verifier = new CodeVerifier(exchange.parameter("code_verifier"));
      return CodeChallenge.compute(CodeChallengeMethod.S256, verifier)
              .getValue()
              .equals(grant.challenge())
          && (redirect.isEmpty() || redirect.equals(grant.destination()));
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  /** Either token ends the whole connection. An unknown one is as good as revoked. */
  private void revoke(Exchange exchange) {
    String token = exchange.parameter("token");
    grants
        .find(Kind.REFRESH, token)
        .or(() -> grants.find(Kind.ACCESS, token))
        .ifPresent(grants::end);
    exchange.send(200);
  }
}
