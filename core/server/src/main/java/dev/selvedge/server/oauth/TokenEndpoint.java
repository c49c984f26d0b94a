package dev.selvedge.server.oauth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.server.access.Grants;
import dev.selvedge.server.access.Grants.Grant;
import dev.selvedge.server.access.Grants.Kind;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.Refusals;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Trades a code or a refresh token for new tokens, and revokes them (RFC 7009). */
public record TokenEndpoint(Clients clients, Grants grants) {
  static final String PATH = "/oauth/token";
  static final String REVOCATION_PATH = "/oauth/revoke";

  record Issued(String accessToken, String tokenType, long expiresIn, String refreshToken) {}

  public List<Endpoint> endpoints(Refusals refusals) {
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
    Discovery.checkResource(exchange);
    Predicate<Grant> own = grant -> client.equals(grant.client());
    Optional<Issued> issued =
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
        issued.orElseThrow(
            () ->
                new OAuthError(
                    "invalid_grant",
                    "The code or token is expired, used, revoked or not this client's. Sign in"
                        + " again.")));
  }

  /** One transaction, so that a kill never spends a token without its successor being stored. */
  private Optional<Issued> renew(Kind kind, String secret, Predicate<Grant> fits) {
    return grants
        .database()
        .write(
            _ ->
                grants
                    .spend(kind, secret)
                    .filter(fits)
                    .map(
                        grant ->
                            new Issued(
                                grants.issue(Kind.ACCESS, grant),
                                "Bearer",
                                Kind.ACCESS.life().toSeconds(),
                                grants.issue(Kind.REFRESH, grant))));
  }

  private static boolean proves(Exchange exchange, Grant grant) {
    String redirect = exchange.parameter("redirect_uri");
    byte[] hash = Sha256.digest().digest(exchange.parameter("code_verifier").getBytes(US_ASCII));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(hash).equals(grant.challenge())
        && (redirect.isEmpty() || redirect.equals(grant.destination()));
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
