package dev.selvedge.mcp.client.oauth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One server's tokens: sealed in a file, renewed by one process at a time, and sent to that address
 * alone.
 */
public record TokenStore(ToolsetContext context, String name, URI server, OAuthSettings settings) {
  private static final int VERSION = 1;
  private static final Duration MARGIN = Duration.ofSeconds(30);

  /** How this client is known to a token endpoint. What it lacks is empty. */
  record Client(String tokenUrl, String id, String secret, boolean secretInForm, String resource) {}

  private record Saved(
      int version,
      String server,
      Client client,
      String accessToken,
      String refreshToken,
      @Nullable Instant expiresAt) {}

  public static void forget(ToolsetContext context, String name) {
    Folders.delete(fileOf(context, name));
  }

  public AuthorizationCodeFlow begin() {
    return AuthorizationCodeFlow.begin(this, AuthorizationServer.find(exchanges(), settings));
  }

  /** A token that is thought to hold, if there is a sign-in. */
  public Optional<String> accessToken() {
    Optional<Saved> saved = load();
    boolean isDue =
        saved.isEmpty()
            ? (settings.isForAMachine() || settings.refreshToken() != null)
            : saved
                .map(Saved::expiresAt)
                .filter(end -> context.clock().instant().plus(MARGIN).isAfter(end))
                .isPresent();
    if (isDue && renew(saved.map(Saved::accessToken).orElse(""), Progress.NONE)) {
      saved = load();
    }
    return saved.map(Saved::accessToken);
  }

  /** Whether there is now another token than {@code stale}. A refresh token may work only once. */
  public boolean renew(String stale, Progress progress) {
    try (ProcessLock _ =
        ProcessLock.acquire(
            context.folder().resolve("tokens.lock"), "Waiting for a token", progress)) {
      Optional<Saved> saved = load();
      if (saved.isPresent() && !saved.get().accessToken().equals(stale)) {
        return true;
      }
      if (settings.isForAMachine()) {
        AuthorizationServer authority = AuthorizationServer.find(exchanges(), settings);
        obtain(configuredClient(authority), new ClientCredentialsGrant(), authority.scope());
        return true;
      }
      String refreshToken =
          saved.map(Saved::refreshToken).orElse(requireNonNullElse(settings.refreshToken(), ""));
      if (refreshToken.isBlank()) {
        return false;
      }

      try {
        obtain(
            saved
                .map(Saved::client)
                .orElseGet(() -> configuredClient(AuthorizationServer.find(exchanges(), settings))),
            new RefreshTokenGrant(new RefreshToken(refreshToken)),
            "");
        return true;
      } catch (ToolError e) {
        if (e.code() == ErrorCode.FORBIDDEN) {
          return false;
        }
        throw e;
      }
    }
  }

  OAuthRequests exchanges() {
    return new OAuthRequests(context.environment(), server);
  }

  Client configuredClient(AuthorizationServer authority) {
    return new Client(
        authority.tokenUrl(),
        requireNonNullElse(settings.clientId(), ""),
        requireNonNullElse(settings.clientSecret(), ""),
        authority.takesSecretInForm(),
        authority.resource());
  }

  /** Adds whom the token is for (RFC 8707) to the parameters that the user set. */
  Map<String, String> withTarget(Map<String, String> parameters, Client client) {
    Map<String, String> all = new LinkedHashMap<>(parameters);
    all.put("resource", client.resource());
    all.put("audience", requireNonNullElse(settings.audience(), ""));
    all.values().removeIf(String::isEmpty);
    return all;
  }

  private TokenRequest.Builder request(Client client, AuthorizationGrant grant) {
    URI url = exchanges().checked(client.tokenUrl());
    if (client.id().isBlank()) {
      return new TokenRequest.Builder(url, grant);
    }
    ClientID id = new ClientID(client.id());
    if (client.secret().isEmpty()) {
      return new TokenRequest.Builder(url, id, grant);
    }
    Secret secret = new Secret(client.secret());
    return new TokenRequest.Builder(
        url,
        client.secretInForm()
            ? new ClientSecretPost(id, secret)
            : new ClientSecretBasic(id, secret),
        grant);
  }

  /** Trades a grant for tokens, and stores them. */
  void obtain(Client client, AuthorizationGrant grant, String scope) {
    if (grant instanceof ClientCredentialsGrant
        && (client.id().isBlank() || client.secret().isEmpty())) {
      throw ToolError.invalid("client_credentials needs oauth.client_id and oauth.client_secret.");
    }
    TokenRequest.Builder request = request(client, grant).scope(scopeOf(scope));
    withTarget(settings.extraParams(), client).forEach(request::customParameter);
    // Read by hand, since Nimbus refuses the answers of servers that leave out token_type.
    OAuthRequests.Answer answer = exchanges().submit(request.build());
    String accessToken = answer.json().path("access_token").asString("");
    if (!answer.isOk() || accessToken.isEmpty()) {
      boolean passing = answer.status() >= 500 || answer.status() == 429;
      throw new ToolError(
          passing ? ErrorCode.NETWORK : ErrorCode.FORBIDDEN,
          "No token was issued ("
              + answer.complaint()
              + "). "
              + (passing ? "Try again later." : "Check its oauth settings, and sign in again."));
    }
    int seconds = answer.json().path("expires_in").asInt(0);
    Saved saved =
        new Saved(
            VERSION,
            server.toString(),
            client,
            accessToken,
            answer
                .json()
                .path("refresh_token")
                .stringValue(
                    grant instanceof RefreshTokenGrant used
                        ? used.getRefreshToken().getValue()
                        : ""),
            seconds > 0 ? context.clock().instant().plusSeconds(seconds) : null);
    AtomicFile.write(fileOf(context, name), context.secrets().seal(purpose(), Json.compact(saved)));
  }

  /**
   * Null where there is none. {@link Scope#parse} would split at commas, which some scopes hold.
   */
  static @Nullable Scope scopeOf(String words) {
    return words.isBlank() ? null : new Scope(words.strip().split(" +", -1));
  }

  private Optional<Saved> load() {
    Path file = fileOf(context, name);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Optional<Saved> saved =
        context
            .secrets()
            .unseal(purpose(), Texts.read(file, 4 << 20).strip())
            .map(text -> Json.read(text, Saved.class));
    if (saved.isPresent() && saved.get().version() > VERSION) {
      throw ToolError.conflict(file + " was written by a newer Selvedge. Upgrade this one.");
    }
    return saved.filter(found -> found.server().equals(server.toString()));
  }

  private String purpose() {
    return "mcp sign-in " + name;
  }

  private static Path fileOf(ToolsetContext context, String name) {
    return context.folder().resolve("tokens").resolve(Sha256.of(name).substring(0, 24));
  }
}
