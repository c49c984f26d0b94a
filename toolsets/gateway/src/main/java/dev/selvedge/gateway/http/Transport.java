package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Heap;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.gateway.config.Api;
import dev.selvedge.gateway.http.Request.Pair;
import dev.selvedge.gateway.spec.SpecText;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sends requests to one API with its credential, which goes to no other host. */
public final class Transport {
  private static final int LARGEST_REPLY = 64 << 20;

  /** Parsed, copied without its secrets and laid out, a reply takes about 25 times its size. */
  public static final int MAX_REPLY = (int) Math.min(LARGEST_REPLY, Heap.roomFor(32));

  private final Api api;
  private final Lazy<String> secret;
  private final Clients clients;
  private final Clock clock;
  private final Set<String> sent = ConcurrentHashMap.newKeySet();

  public Transport(Api api, Supplier<String> secret, Clients clients, Clock clock) {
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
    URI uri = Api.checked(url);
    boolean own = Api.originOf(uri).equals(api.origin());
    HttpResponse<byte[]> response =
        own
            ? send(
                request(
                    "GET",
                    uri.getRawPath(),
                    Percent.parseQuery(requireNonNullElse(uri.getRawQuery(), "")),
                    List.of(),
                    null),
                SpecText.room())
            : exchange(HttpRequest.newBuilder(uri).build(), Api.Tls.SYSTEM, SpecText.room());
    if (response.statusCode() != 200) {
      throw new ToolError(
          response.statusCode() / 100 == 3
              ? ErrorCode.NOT_FOUND
              : Replies.codeOf(response.statusCode()),
          uri.getHost()
              + " answered "
              + response.statusCode()
              + " for the spec at "
              + uri.getRawPath()
              + ". Check the address and the key, or give a saved copy with --spec.");
    }
    return response.body();
  }

  public HttpResponse<byte[]> send(
      String method,
      String encodedPath,
      List<Pair> query,
      List<Pair> headers,
      @Nullable Payload payload) {
    return send(request(method, encodedPath, query, headers, payload), MAX_REPLY);
  }

  private HttpResponse<byte[]> send(HttpRequest request, int limit) {
    HttpResponse<byte[]> response = exchange(request, api.tls(), limit);
    if (response.statusCode() == 401 && api.auth().scheme() == Api.Scheme.OAUTH) {
      clients.accessTokens.remove(tokenKey());
    }
    return response;
  }

  private HttpRequest request(
      String method,
      String encodedPath,
      List<Pair> query,
      List<Pair> headers,
      @Nullable Payload payload) {
    Api.Auth auth = api.auth();
    List<Pair> parameters = new ArrayList<>(query);
    if (auth.scheme() == Api.Scheme.QUERY) {
      sent.add(Percent.encode(secret.get()));
      parameters.add(new Pair(auth.name(), noted(secret.get())));
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(
                    api.origin()
                        + encodedPath
                        + (parameters.isEmpty()
                            ? ""
                            : parameters.stream()
                                .map(Pair::encoded)
                                .collect(joining("&", "?", "")))))
            .header("Accept", "application/json, */*;q=0.8")
            .header("User-Agent", "selvedge")
            .method(
                method,
                payload == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofByteArray(payload.bytes()));
    headers.forEach(header -> request.setHeader(header.name(), header.value()));
    if (payload != null) {
      request.header("Content-Type", payload.contentType());
    }
    switch (auth.scheme()) {
      case NONE, QUERY -> {}
      case HEADER, BEARER ->
          request.setHeader(auth.name(), (auth.prefix() + " " + oneLine(secret.get())).strip());
      case BASIC -> request.header("Authorization", basic(auth.name(), secret.get()));
      case OAUTH -> request.header("Authorization", "Bearer " + oneLine(accessToken()));
    }
    return request.build();
  }

  private String accessToken() {
    Clients.AccessToken known = clients.accessTokens.get(tokenKey());
    if (known != null && Elapsed.isUnder(known.life(), known.grantedAt(), clock.instant())) {
      return known.value();
    }
    Api.Auth auth = api.auth();
    URI uri = Api.checked(requireNonNull(auth.tokenUrl()));
    Api.Tls tls =
        Api.originOf(uri).equals(api.origin()) ? api.tls() : new Api.Tls(null, api.tls().caPem());
    String form =
        "grant_type=client_credentials"
            + (auth.prefix().isEmpty() ? "" : "&scope=" + Percent.encode(auth.prefix()));
    HttpResponse<byte[]> response =
        exchange(
            tokenRequest(uri, form)
                .header(
                    "Authorization",
                    basic(Percent.encode(auth.name()), Percent.encode(noted(secret.get()))))
                .build(),
            tls,
            MAX_REPLY);
    if (response.statusCode() == 400 || response.statusCode() == 401) {
      // Some servers take a client's secret only in the form.
      response =
          exchange(
              tokenRequest(
                      uri,
                      form
                          + "&client_id="
                          + Percent.encode(auth.name())
                          + "&client_secret="
                          + Percent.encode(secret.get()))
                  .build(),
              tls,
              MAX_REPLY);
    }
    JsonNode grant =
        response.statusCode() == 200
            ? Replies.json(Texts.decode(response.body())).orElseGet(Json::object)
            : Json.object();
    if (!grant.path("access_token").isString()) {
      throw new ToolError(
          ErrorCode.UNAUTHENTICATED,
          uri.getHost()
              + " gave no access token (status "
              + response.statusCode()
              + "). Check the client id, its secret and the scope.");
    }
    long seconds = Math.clamp(grant.path("expires_in").asLong(300), 0, 86_400);
    clients.accessTokens.put(
        tokenKey(),
        new Clients.AccessToken(
            grant.path("access_token").asString(),
            clock.instant(),
            Duration.ofSeconds(seconds * 9 / 10)));
    return grant.path("access_token").asString();
  }

  private static HttpRequest.Builder tokenRequest(URI uri, String form) {
    return HttpRequest.newBuilder(uri)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .header("Accept", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(form));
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

  /** The timeout covers the whole reply, so a server that drips bytes cannot hold a call. */
  private HttpResponse<byte[]> exchange(HttpRequest request, Api.Tls tls, int limit) {
    CompletableFuture<HttpResponse<byte[]>> reply =
        clients
            .of(tls)
            .sendAsync(
                request,
                HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofByteArray(), limit));
    String host = request.uri().getAuthority();
    try {
      return reply.get(api.timeoutSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      throw new ToolError(
          ErrorCode.TIMEOUT, host + " did not answer within " + api.timeoutSeconds() + " seconds.");
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } catch (ExecutionException e) {
      throw explain(host, requireNonNull(e.getCause()), limit);
    } finally {
      reply.cancel(true);
    }
  }

  /** {@code UNAVAILABLE} means that the request surely never arrived. */
  private static ToolError explain(String host, Throwable cause, int limit) {
    String said = requireNonNullElse(cause.getMessage(), "no reason was given");
    if (cause instanceof SSLHandshakeException) {
      return new ToolError(
          ErrorCode.UNAVAILABLE,
          "The certificate of "
              + host
              + " is not trusted ("
              + (said.contains("PKIX") ? "no known authority signed it" : said)
              + "). If it is the right one, pin it with --tls-sha256 or give its CA with"
              + " --ca-bundle.",
          cause);
    }
    if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
      return new ToolError(
          ErrorCode.UNAVAILABLE,
          "Could not connect to " + host + ". Check that it is running, and its address.",
          cause);
    }
    if (said.contains("exceeds capacity")) {
      return ToolError.tooLarge(
          "The reply is over the limit of "
              + Units.bytes(limit)
              + ". Narrow the request."
              + (limit < LARGEST_REPLY
                  ? " That limit is set by Java's memory. " + Heap.ADVICE
                  : ""));
    }
    return new ToolError(
        ErrorCode.NETWORK,
        "The connection to " + host + " failed (" + Texts.shorten(said, 120) + ").",
        cause);
  }
}
