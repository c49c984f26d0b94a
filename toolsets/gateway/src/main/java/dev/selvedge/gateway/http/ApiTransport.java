package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.SpecText;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sends requests to one API with its credential, which goes to no other host. */
public final class ApiTransport {
  private static final int LARGEST_REPLY = 64 << 20;

  /** Parsed, copied without its secrets and laid out, a reply takes about 25 times its size. */
  public static final int MAX_REPLY = (int) Math.min(LARGEST_REPLY, HeapLimit.roomFor(32));

  private final ApiConfig api;
  private final Lazy<String> secret;
  private final ApiClients clients;
  private final Clock clock;
  private final Set<String> sent = ConcurrentHashMap.newKeySet();

  public ApiTransport(ApiConfig api, Supplier<String> secret, ApiClients clients, Clock clock) {
    this.api = api;
    this.secret = new Lazy<>(() -> secret.get().strip());
    this.clients = clients;
    this.clock = clock;
  }

  /** Each form in which the credential has left, so that an echo of it can be recognised. */
  public Set<String> credentialsSent() {
    return sent;
  }

  public byte[] download(String url) {
    URI uri = ApiConfig.checked(url);
    boolean own = ApiConfig.originOf(uri).equals(api.origin());
    Response response =
        own
            ? send(
                "GET",
                uri.getRawPath(),
                PercentEncoding.parseQuery(requireNonNullElse(uri.getRawQuery(), "")),
                List.of(),
                null,
                SpecText.room())
            : exchange(uri, clients.request("GET", uri, ApiConfig.Tls.SYSTEM), SpecText.room());
    if (response.status() != 200) {
      throw new ToolError(
          response.status() / 100 == 3 ? ErrorCode.NOT_FOUND : response.errorCode(),
          uri.getHost()
              + " answered "
              + response.status()
              + " for the spec at "
              + uri.getRawPath()
              + ". Check the address and the key, or give a saved copy with --spec.");
    }
    return response.body();
  }

  public Response send(
      String method,
      String encodedPath,
      List<Pair> query,
      List<Pair> headers,
      @Nullable RequestBody payload) {
    return send(method, encodedPath, query, headers, payload, MAX_REPLY);
  }

  private Response send(
      String method,
      String encodedPath,
      List<Pair> query,
      List<Pair> headers,
      @Nullable RequestBody payload,
      int limit) {
    ApiConfig.Auth auth = api.auth();
    List<Pair> parameters = new ArrayList<>(query);
    if (auth.scheme() == ApiConfig.Scheme.QUERY) {
      sent.add(PercentEncoding.encode(secret.get()));
      parameters.add(new Pair(auth.name(), noted(secret.get())));
    }
    URI uri =
        URI.create(
            api.origin()
                + encodedPath
                + (parameters.isEmpty()
                    ? ""
                    : parameters.stream().map(Pair::encoded).collect(joining("&", "?", ""))));
    Http request =
        clients.request(method, uri, api.tls()).header("Accept", "application/json, */*;q=0.8");
    headers.forEach(header -> request.header(header.name(), header.value()));
    if (payload != null) {
      request.body(payload.contentType(), payload.bytes());
    }
    switch (auth.scheme()) {
      case NONE, QUERY -> {}
      case HEADER, BEARER ->
          request.header(auth.name(), (auth.prefix() + " " + oneLine(secret.get())).strip());
      case BASIC -> request.header("Authorization", basic(auth.name(), secret.get()));
      case OAUTH -> request.header("Authorization", "Bearer " + oneLine(accessToken()));
    }
    Response response = exchange(uri, request, limit);
    if (response.status() == 401 && auth.scheme() == ApiConfig.Scheme.OAUTH) {
      clients.accessTokens.remove(tokenKey());
    }
    return response;
  }

  private String accessToken() {
    ApiClients.AccessToken known = clients.accessTokens.get(tokenKey());
    if (known != null && Elapsed.isUnder(known.life(), known.grantedAt(), clock.instant())) {
      return known.value();
    }
    ApiConfig.Auth auth = api.auth();
    URI uri = ApiConfig.checked(requireNonNull(auth.tokenUrl()));
    ApiConfig.Tls tls =
        ApiConfig.originOf(uri).equals(api.origin())
            ? api.tls()
            : new ApiConfig.Tls(null, api.tls().caPem());
    String form =
        "grant_type=client_credentials"
            + (auth.prefix().isEmpty() ? "" : "&scope=" + PercentEncoding.encode(auth.prefix()));
    Response response =
        exchange(
            uri,
            tokenRequest(uri, tls, form)
                .header(
                    "Authorization",
                    basic(
                        PercentEncoding.encode(auth.name()),
                        PercentEncoding.encode(noted(secret.get())))),
            MAX_REPLY);
    if (response.status() == 400 || response.status() == 401) {
      // Some servers take a client's secret only in the form.
      String login =
          "&client_id="
              + PercentEncoding.encode(auth.name())
              + "&client_secret="
              + PercentEncoding.encode(secret.get());
      response = exchange(uri, tokenRequest(uri, tls, form + login), MAX_REPLY);
    }
    JsonNode grant =
        response.status() == 200
            ? ResponseParser.json(Texts.decode(response.body())).orElseGet(Json::object)
            : Json.object();
    if (!grant.path("access_token").isString()) {
      throw new ToolError(
          ErrorCode.UNAUTHENTICATED,
          uri.getHost()
              + " gave no access token (status "
              + response.status()
              + "). Check the client id, its secret and the scope.");
    }
    long seconds = Math.clamp(grant.path("expires_in").asLong(300), 0, 86_400);
    clients.accessTokens.put(
        tokenKey(),
        new ApiClients.AccessToken(
            grant.path("access_token").asString(),
            clock.instant(),
            Duration.ofSeconds(seconds * 9 / 10)));
    return grant.path("access_token").asString();
  }

  private Http tokenRequest(URI uri, ApiConfig.Tls tls, String form) {
    return clients.request("POST", uri, tls).form(form).header("Accept", "application/json");
  }

  private String tokenKey() {
    return Sha256.of(api.auth() + noted(secret.get()));
  }

  private String basic(String user, String password) {
    return "Basic "
        + noted(Base64.getEncoder().encodeToString((user + ":" + noted(password)).getBytes(UTF_8)));
  }

  private String oneLine(String credential) {
    if (!credential.matches("[ -~]+")) {
      throw ToolError.invalid(
          "The API's secret is not one line of ASCII, so it cannot go in a header. Set it again.");
    }
    return noted(credential);
  }

  private String noted(String credential) {
    sent.add(credential);
    return credential;
  }

  private Response exchange(URI uri, Http request, int limit) {
    try {
      return request.timeout(Duration.ofSeconds(api.timeoutSeconds())).maxBytes(limit).send();
    } catch (HttpFailure e) {
      throw explain(uri.getAuthority(), e, limit);
    }
  }

  /** {@code UNAVAILABLE} means that the request surely never arrived. */
  private ToolError explain(String host, HttpFailure cause, int limit) {
    String said = cause.getMessage();
    return switch (cause.kind()) {
      case INVALID -> ToolError.invalid("Nothing was sent to " + host + ": " + said + ".");
      case UNTRUSTED ->
          new ToolError(
              ErrorCode.UNAVAILABLE,
              "The certificate of "
                  + host
                  + " is not trusted ("
                  + (said.contains("PKIX") ? "no known authority signed it" : said)
                  + "). If it is the right one, pin it with --tls-sha256 or give its CA with"
                  + " --ca-bundle.",
              cause);
      case UNKNOWN_HOST, UNREACHABLE ->
          new ToolError(
              ErrorCode.UNAVAILABLE,
              "Could not connect to " + host + ". Check that it is running, and its address.",
              cause);
      case TIMEOUT ->
          new ToolError(
              ErrorCode.TIMEOUT,
              host + " did not answer within " + api.timeoutSeconds() + " seconds.");
      case TOO_LARGE ->
          ToolError.tooLarge(
              "The reply is "
                  + said
                  + ". Narrow the request."
                  + (limit < LARGEST_REPLY
                      ? " That limit is set by Java's memory. " + HeapLimit.ADVICE
                      : ""));
      case BROKEN ->
          new ToolError(
              ErrorCode.NETWORK,
              "The connection to " + host + " failed (" + Texts.shorten(said, 120) + ").",
              cause);
    };
  }
}
