package dev.selvedge.gateway.http;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An API's OAuth tokens: a client's own are kept in memory, and a user's among the secrets. */
public final class AccessTokens {
  private static final int MAX_REPLY = 1 << 20;

  /** What a token server gave. {@code issuedFor} ties it to the API as it was set up then. */
  record Grant(
      String issuedFor,
      String accessToken,
      @Nullable String refreshToken,
      Instant grantedAt,
      long seconds) {}

  private final ApiConfig api;
  private final ApiConfig.Auth auth;
  private final Supplier<String> secret;
  private final ApiClients clients;
  private final ToolsetContext context;
  private final Set<String> sent;

  AccessTokens(
      ApiConfig api,
      Supplier<String> secret,
      ApiClients clients,
      ToolsetContext context,
      Set<String> sent) {
    this.api = api;
    this.auth = api.auth();
    this.secret = () -> api.auth().secret().isEmpty() ? "" : secret.get();
    this.clients = clients;
    this.context = context;
    this.sent = sent;
  }

  public static void forget(String api, Secrets secrets) {
    secrets.delete(secretName(api));
  }

  public boolean awaitsSignIn() {
    return auth.authorizationUrl() != null && stored().isEmpty();
  }

  /** Trades the code from a sign-in page for tokens, and stores them. */
  public void redeem(String code, String verifier, URI redirect, Progress progress) {
    store(
        request(
            List.of(
                new Pair("grant_type", "authorization_code"),
                new Pair("code", code),
                new Pair("code_verifier", verifier),
                new Pair("redirect_uri", redirect.toString())),
            null,
            progress));
  }

  String current(Progress progress) {
    if (auth.authorizationUrl() != null) {
      return stored().filter(this::isFresh).orElseGet(() -> refreshed(progress)).accessToken();
    }
    Grant known = clients.grants.get(clientKey());
    if (known == null || !isFresh(known)) {
      List<Pair> form = new ArrayList<>(List.of(new Pair("grant_type", "client_credentials")));
      if (!auth.prefix().isEmpty()) {
        form.add(new Pair("scope", auth.prefix()));
      }
      known = request(form, null, progress);
      clients.grants.put(clientKey(), known);
    }
    return known.accessToken();
  }

  /** Has the next request get a new token, since the API refused the one that was sent. */
  void expire(Progress progress) {
    if (auth.authorizationUrl() == null) {
      clients.grants.remove(clientKey());
      return;
    }
    try (ProcessLock _ = lock(progress)) {
      stored()
          .filter(grant -> sent.contains(grant.accessToken()) && grant.refreshToken() != null)
          .ifPresent(
              grant ->
                  store(
                      new Grant(
                          grant.issuedFor(),
                          grant.accessToken(),
                          grant.refreshToken(),
                          grant.grantedAt(),
                          0)));
    }
  }

  /** A refresh token may work only once, so processes take turns. */
  private Grant refreshed(Progress progress) {
    try (ProcessLock _ = lock(progress)) {
      Optional<Grant> known = stored();
      if (known.filter(this::isFresh).isPresent()) {
        return known.get();
      }
      String refreshToken =
          known
              .map(Grant::refreshToken)
              .orElseThrow(
                  () ->
                      new ToolError(
                          ErrorCode.UNAUTHENTICATED,
                          "Nobody is signed in to '"
                              + api.name()
                              + "', or the sign-in has run out. "
                              + advice()));
      sent.add(refreshToken);
      // Giving up half way would lose the new refresh token, after the old one has been spent.
      Grant renewed =
          request(
              List.of(
                  new Pair("grant_type", "refresh_token"), new Pair("refresh_token", refreshToken)),
              refreshToken,
              Progress.NONE);
      store(renewed);
      return renewed;
    }
  }

  private Grant request(List<Pair> grant, @Nullable String oldRefreshToken, Progress progress) {
    URI uri = ApiConfig.checked(requireNonNull(auth.tokenUrl()), api.plainHttp());
    List<Pair> form = new ArrayList<>(grant);
    auth.tokenParams().forEach((name, value) -> form.add(new Pair(name, value)));
    String password = secret.get();
    List<Response> answers = new ArrayList<>();
    if (!password.isEmpty()) {
      String login =
          ApiTransport.basic(PercentEncoding.encode(auth.name()), PercentEncoding.encode(password));
      sent.addAll(List.of(password, PercentEncoding.encode(password), login));
      answers.add(
          post(
              uri,
              plainRequest("POST", uri).header("Authorization", "Basic " + login),
              form,
              progress));
    }
    // Some servers take a client's secret only in the form.
    if (answers.isEmpty() || Set.of(400, 401).contains(answers.getFirst().status())) {
      form.add(new Pair("client_id", auth.name()));
      if (!password.isEmpty()) {
        form.add(new Pair("client_secret", password));
      }
      answers.add(post(uri, plainRequest("POST", uri), form, progress));
    }
    JsonNode given = jsonOf(answers.getLast());
    if (!answers.getLast().isSuccess() || !given.path("access_token").isString()) {
      throw new ToolError(
          ErrorCode.UNAUTHENTICATED,
          uri.getHost()
              + " gave no access token ("
              + answers.stream().map(this::reason).distinct().collect(joining("; then "))
              + "). "
              + advice());
    }
    // A user's token without a stated life is used until the API refuses it.
    long usual = auth.authorizationUrl() == null ? 300 : Integer.MAX_VALUE;
    return new Grant(
        issuedFor(),
        given.path("access_token").asString(),
        given.path("refresh_token").stringValueOpt().orElse(oldRefreshToken),
        context.clock().instant(),
        Math.clamp(given.path("expires_in").asLong(usual), 0, Integer.MAX_VALUE) * 9L / 10);
  }

  /** A request without the API's own credential. Its pin and fixed headers stay on its origin. */
  Http plainRequest(String method, URI uri) {
    return ApiConfig.originOf(uri).equals(api.origin())
        ? clients
            .request(method, uri, api.tls())
            .headers(ApiTransport.fixedHeaders(api, context.secrets(), sent))
        : clients.request(
            method, uri, new ApiConfig.Tls(null, api.tls().caPem(), api.tls().client()));
  }

  private Response post(URI uri, Http request, List<Pair> form, Progress progress) {
    request
        .form(form.stream().map(Pair::encoded).collect(joining("&")))
        .header("Accept", "application/json");
    return new Exchanges(api).send(uri, request, 0, MAX_REPLY, progress);
  }

  private String reason(Response answer) {
    JsonNode body = jsonOf(answer);
    String said =
        body.isEmpty()
            ? (answer.text().contains("<") || answer.isSuccess() ? "" : answer.text())
            : Stream.of("/error", "/error/message", "/error_description", "/message", "/detail")
                .map(at -> body.at(at).stringValue(""))
                .filter(text -> text != null && !text.isBlank())
                .collect(joining(": "));
    for (String credential : sent) {
      said = said.replace(credential, "<REDACTED>");
    }
    return "status "
        + answer.status()
        + (said.isBlank() ? "" : ", saying: " + Texts.shorten(ControlCodes.oneLine(said), 400));
  }

  private String advice() {
    return auth.authorizationUrl() == null
        ? "Check the client id, its secret, the scope and any --token-param."
        : "The user can sign in with `selvedge api login " + api.name() + "`.";
  }

  private static JsonNode jsonOf(Response answer) {
    return ResponseParser.json(answer.text()).orElseGet(Json::object);
  }

  private boolean isFresh(Grant grant) {
    return Elapsed.isUnder(
        Duration.ofSeconds(grant.seconds()), grant.grantedAt(), context.clock().instant());
  }

  private Optional<Grant> stored() {
    return context
        .secrets()
        .find(secretName(api.name()))
        .map(text -> Json.read(text, Grant.class))
        .filter(grant -> grant.issuedFor().equals(issuedFor()));
  }

  private void store(Grant grant) {
    context.secrets().put(secretName(api.name()), Json.compact(grant));
  }

  private ProcessLock lock(Progress progress) {
    return ProcessLock.acquire(
        context.folder().resolve("sign-in.lock"), "Waiting for a token", progress);
  }

  private String issuedFor() {
    return String.join(" ", api.origin(), auth.tokenUrl(), auth.name());
  }

  private String clientKey() {
    return Sha256.of(auth + secret.get());
  }

  private static String secretName(String api) {
    return "api-login-" + Sha256.of(api.toLowerCase(Locale.ROOT)).substring(0, 16);
  }
}
