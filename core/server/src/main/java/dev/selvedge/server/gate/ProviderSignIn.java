package dev.selvedge.server.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.web.SignInGate;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.server.ServerSettings;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.OidcVerifier;
import dev.selvedge.server.access.TokenGenerator;
import dev.selvedge.server.http.Exchange;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Signs a visitor in at the team's identity provider, with an authorization code and PKCE. */
record ProviderSignIn(ToolsetContext context, OidcVerifier verifier) {
  static final String START = SignInGate.PREFIX + "provider";
  static final String CALLBACK = SignInGate.PREFIX + "callback";

  private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);

  record Attempt(String state, String verifier, String next) {}

  /** Who signed in, and where they were going. */
  record Outcome(Identity identity, String next) {}

  void start(GateSessions cookies, String next) {
    Attempt attempt =
        new Attempt(TokenGenerator.next(), TokenGenerator.next() + TokenGenerator.next(), next);
    String address = verifier.endpoint("authorization_endpoint");
    String scopes =
        Stream.concat(
                Stream.of("openid", "profile"),
                ServerSettings.items(context::setting, ServerSettings.OIDC_SCOPES).stream())
            .distinct()
            .collect(joining(" "));
    cookies.set(GateSessions.ATTEMPT, attempt, TIME_TO_SIGN_IN);
    cookies
        .exchange()
        .redirect(
            address
                + (address.contains("?") ? "&" : "?")
                + form(
                    cookies,
                    Map.of(
                        "response_type",
                        "code",
                        "scope",
                        scopes,
                        "state",
                        attempt.state(),
                        "code_challenge_method",
                        "S256",
                        "code_challenge",
                        Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString(
                                Sha256.digest().digest(attempt.verifier().getBytes(UTF_8))))));
  }

  Outcome finish(GateSessions cookies) {
    Exchange exchange = cookies.exchange();
    Attempt attempt =
        cookies
            .get(GateSessions.ATTEMPT, Attempt.class)
            .filter(begun -> begun.state().equals(exchange.parameter("state")))
            .orElseThrow(
                () ->
                    refused("That sign-in took too long, or began in another browser. Try again."));
    cookies.clear(GateSessions.ATTEMPT);
    if (exchange.parameter("code").isEmpty()) {
      throw refused(
          "The provider did not sign you in ("
              + Texts.shorten(exchange.parameter("error"), 80)
              + ").");
    }
    Map<String, String> fields =
        new HashMap<>(
            Map.of(
                "grant_type",
                "authorization_code",
                "code",
                exchange.parameter("code"),
                "code_verifier",
                attempt.verifier()));
    String secret = context.setting(ServerSettings.OIDC_CLIENT_SECRET);
    if (!secret.isEmpty()) {
      fields.put("client_secret", context.secrets().require(secret).strip());
    }
    try {
      JsonNode answer =
          Json.parse(
              Http.post(context.environment(), verifier.endpoint("token_endpoint"))
                  .form(form(cookies, fields))
                  .send()
                  .text(),
              "The provider's answer");
      return new Outcome(
          verifier
              .verify(answer.path("id_token").asString(""))
              .orElseThrow(
                  () ->
                      refused(
                          "The provider gave no valid ID token ("
                              + Texts.shorten(answer.path("error").asString("none"), 80)
                              + "). Tell this application's operator.")),
          attempt.next());
    } catch (HttpFailure e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE, "The provider could not be reached. Try again.", e);
    }
  }

  private String form(GateSessions cookies, Map<String, String> more) {
    Map<String, String> fields = new TreeMap<>(more);
    fields.put("client_id", context.setting(ServerSettings.OIDC_CLIENT).strip());
    fields.put(
        "redirect_uri",
        (cookies.isSecure() ? "https://" : "http://")
            + cookies.exchange().header("Host").orElse("")
            + CALLBACK);
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(joining("&"));
  }

  private static ToolError refused(String message) {
    return new ToolError(ErrorCode.UNAUTHENTICATED, message);
  }
}
