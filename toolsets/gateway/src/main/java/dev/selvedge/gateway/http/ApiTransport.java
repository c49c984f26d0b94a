package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.SpecText;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends requests to one API with its credentials, which go to no other host. */
public final class ApiTransport {
  /** Parsed, copied without its secrets and laid out, a reply takes about 25 times its size. */
  public static final int MAX_REPLY =
      (int) Math.min(Exchanges.LARGEST_REPLY, HeapLimit.roomFor(32));

  /** The limit of a file that is streamed up or down. */
  public static final long MAX_FILE = 64L << 30;

  private final ApiConfig api;
  private final Lazy<String> secret;
  private final ApiClients clients;
  private final ToolsetContext context;
  private final Exchanges exchanges;
  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final AccessTokens tokens;

  public ApiTransport(
      ApiConfig api, Supplier<String> secret, ApiClients clients, ToolsetContext context) {
    this.api = api;
    this.secret = new Lazy<>(() -> secret.get().strip());
    this.clients = clients;
    this.context = context;
    this.exchanges = new Exchanges(api);
    this.tokens = new AccessTokens(api, this.secret, clients, context, sent);
  }

  /** Each form in which a credential has left, so that an echo of it can be recognised. */
  public Set<String> credentialsSent() {
    return sent;
  }

  public AccessTokens tokens() {
    return tokens;
  }

  public byte[] readSpec(String url, Progress progress) {
    URI uri = ApiConfig.checked(url, api.plainHttp());
    // Nobody can sign in to an API before it has been added.
    boolean withCredentials =
        ApiConfig.originOf(uri).equals(api.origin()) && !tokens.awaitsSignIn();
    URI address =
        withCredentials
            ? address(
                uri.getRawPath(),
                PercentEncoding.parseQuery(requireNonNullElse(uri.getRawQuery(), "")))
            : uri;
    Http request =
        withCredentials
            ? authenticated("GET", address, List.of(), progress)
            : ApiConfig.originOf(uri).equals(api.origin())
                ? tokens.plainRequest("GET", uri)
                : clients.request("GET", uri, ApiConfig.Tls.SYSTEM);
    Response response = exchanges.send(address, request, 0, SpecText.room(), progress);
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
      String basePath, ValidatedRequest checked, @Nullable RequestBody payload, Progress progress) {
    URI uri = address(basePath + checked.encodedPath(), checked.query());
    Http request = authenticated(checked.method(), uri, checked.headers(), progress);
    long uploaded = payload == null ? 0 : payload.attachTo(request, progress);
    return noticeRefusal(exchanges.send(uri, request, uploaded, MAX_REPLY, progress), progress);
  }

  /** Hands the reply's body to {@code reader} as it arrives. */
  public Response stream(
      String basePath,
      ValidatedRequest checked,
      Http.BodyReader<Response> reader,
      Progress progress) {
    URI uri = address(basePath + checked.encodedPath(), checked.query());
    List<Pair> headers =
        Stream.concat(Stream.of(new Pair("Accept", "*/*")), checked.headers().stream()).toList();
    return noticeRefusal(
        exchanges.stream(
            uri, authenticated(checked.method(), uri, headers, progress), reader, progress),
        progress);
  }

  private URI address(String encodedPath, List<Pair> query) {
    List<Pair> parameters = new ArrayList<>(query);
    if (api.auth().scheme() == ApiConfig.Scheme.QUERY) {
      sent.add(PercentEncoding.encode(secret.get()));
      parameters.add(new Pair(api.auth().name(), noted(secret.get())));
    }
    return URI.create(
        api.origin()
            + encodedPath
            + (parameters.isEmpty()
                ? ""
                : parameters.stream().map(Pair::encoded).collect(joining("&", "?", ""))));
  }

  private Http authenticated(String method, URI uri, List<Pair> headers, Progress progress) {
    ApiConfig.Auth auth = api.auth();
    Http request =
        clients.request(method, uri, api.tls()).header("Accept", "application/json, */*;q=0.8");
    headers.forEach(header -> request.header(header.name(), header.value()));
    request.headers(fixedHeaders(api, context.secrets(), sent));
    switch (auth.scheme()) {
      case NONE, QUERY -> {}
      case HEADER, BEARER ->
          request.header(auth.name(), (auth.prefix() + " " + noted(oneLine(secret.get()))).strip());
      case BASIC ->
          request.header(
              "Authorization", "Basic " + noted(basic(auth.name(), noted(secret.get()))));
      case OAUTH ->
          request.header("Authorization", "Bearer " + noted(oneLine(tokens.current(progress))));
    }
    return request;
  }

  /** Adds the secret values among them to {@code sent}. */
  static Map<String, String> fixedHeaders(ApiConfig api, Secrets secrets, Set<String> sent) {
    Map<String, String> headers = new LinkedHashMap<>(api.headers());
    api.secretHeaders()
        .forEach(
            (name, secret) -> {
              String value = oneLine(secrets.require(secret).strip());
              sent.add(value);
              headers.put(name, value);
            });
    return headers;
  }

  private Response noticeRefusal(Response response, Progress progress) {
    if (response.status() == 401 && api.auth().scheme() == ApiConfig.Scheme.OAUTH) {
      tokens.expire(progress);
    }
    return response;
  }

  static String basic(String user, String password) {
    return Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  private static String oneLine(String credential) {
    if (!credential.matches("[ -~]+")) {
      throw ToolError.invalid(
          "The API's secret is not one line of ASCII, so it cannot go in a header. Set it again.");
    }
    return credential;
  }

  private String noted(String credential) {
    sent.add(credential);
    return credential;
  }
}
