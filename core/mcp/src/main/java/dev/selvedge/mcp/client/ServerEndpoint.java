package dev.selvedge.mcp.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.HttpClients;
import dev.selvedge.mcp.client.oauth.OAuthSettings;
import dev.selvedge.mcp.client.oauth.TokenStore;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.customizer.McpSyncHttpClientRequestCustomizer;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A server's HTTP address, with the headers and the token that go there and nowhere else. */
final class ServerEndpoint {
  private static final String AUTHORIZATION = "Authorization";

  private final ToolsetContext context;
  private final String name;
  private final ServerEntry entry;
  private final VariableResolver references;
  private final URI address;
  private final TokenStore signIn;
  private volatile Map<String, String> headers = Map.of();
  private volatile String accessToken = "";

  ServerEndpoint(
      ToolsetContext context, String name, ServerEntry entry, VariableResolver references) {
    this.context = context;
    this.name = name;
    this.entry = entry;
    this.references = references;
    this.address = Addresses.parse(references.fill(requireNonNull(entry.url())));
    OAuthSettings oauth = requireNonNullElse(entry.oauth(), OAuthSettings.NONE);
    this.signIn =
        new TokenStore(context, name, address, oauth.filled(references::fill, references::secret));
  }

  TokenStore signIn() {
    return signIn;
  }

  /**
   * Reads the credentials anew before each request, since another process may have changed them.
   */
  void prepare() {
    Map<String, String> filled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    entry.headers().forEach((header, value) -> filled.put(header, references.fill(value).strip()));
    Optional.ofNullable(entry.bearerToken())
        .or(
            () ->
                Optional.ofNullable(entry.bearerTokenEnv()).map(variable -> "${" + variable + "}"))
        .ifPresent(token -> filled.put(AUTHORIZATION, "Bearer " + references.fill(token).strip()));
    if (!filled.containsKey(AUTHORIZATION)) {
      accessToken = signIn.accessToken().orElse("");
      if (!accessToken.isEmpty()) {
        filled.put(AUTHORIZATION, "Bearer " + accessToken);
      }
    }
    filled.forEach(this::check);
    headers = filled;
  }

  private void check(String header, String value) {
    try {
      HttpRequest.newBuilder().header(header, value);
    } catch (IllegalArgumentException _) {
      throw ToolError.invalid(
          "The header "
              + header
              + " cannot be sent. Look for a line break in its value, or remove it.");
    }
    if (EnvironmentAllowlist.namesASecret(header)) {
      references.secret(value);
      if (!Addresses.isConfidential(address) && !entry.allowPlainHttp()) {
        throw ToolError.forbidden(
            "Its "
                + header
                + " would cross the network in the clear. Use https, or set its allow_plain_http.");
      }
    }
  }

  /** Returns only if there is a new token to try. */
  void renewAfterRefusal(ToolError refusal, Progress progress) {
    if (accessToken.isEmpty() && headers.containsKey(AUTHORIZATION)) {
      throw new ToolError(
          refusal.code(), "It refuses the token in its settings. Give it a current one.");
    }
    if (accessToken.isEmpty() || !signIn.renew(accessToken, progress)) {
      throw new ToolError(
          refusal.code(),
          "It needs a sign-in. Run `selvedge mcp login " + name + "`, or give it a bearer_token.");
    }
  }

  /** Null for the older event stream, which has no such way. */
  @Nullable Supplier<StatelessHttpTransport> modern() {
    return entry.usesEventStream()
        ? null
        : new Lazy<>(
            () ->
                new StatelessHttpTransport(
                    HttpClientMcpTransport.builder(address)
                        .clientBuilder(HttpClients.of(context.environment()))
                        .jsonMapper(JsonRpcMessages.sdkMapper())
                        .requestCustomizer(
                            McpHttpRequestCustomizer.fromSync(
                                (_, sent, _) -> headers.forEach(sent::set)))
                        .maxResponseSize(ProcessTransport.MAX_MESSAGE)
                        .build()));
  }

  /** Redirects are not followed, since they would carry the headers along. */
  McpClientTransport transport() {
    String origin = Addresses.origin(address);
    HttpClient.Builder client = HttpClients.of(context.environment());
    McpSyncHttpClientRequestCustomizer sign =
        (request, _, target, _, _) -> {
          if (!Addresses.origin(target).equals(origin)) {
            throw ToolError.forbidden(
                "It asks for messages to go to another host. Give that host's url instead.");
          }
          headers.forEach(request::setHeader);
        };
    return entry.usesEventStream()
        ? HttpClientSseClientTransport.builder(origin)
            .sseEndpoint(Addresses.pathAndQuery(address))
            .clientBuilder(client)
            .jsonMapper(JsonRpcMessages.sdkMapper())
            .httpRequestCustomizer(sign)
            .maxResponseSize(ProcessTransport.MAX_MESSAGE)
            .build()
        : HttpClientStreamableHttpTransport.builder(origin)
            .endpoint(Addresses.pathAndQuery(address))
            .clientBuilder(client)
            .jsonMapper(JsonRpcMessages.sdkMapper())
            .httpRequestCustomizer(sign)
            .maxResponseSize(ProcessTransport.MAX_MESSAGE)
            .build();
  }
}
