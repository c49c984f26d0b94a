package dev.selvedge.server.oauth;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.server.access.TokenGenerator;
import dev.selvedge.server.http.AccessGuard;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.RefusalLog;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Registers clients (RFC 7591). All are public: PKCE, not a secret, ties a code to its client. */
public record ClientRegistration(Database database, Clock clock) {
  static final String PATH = "/oauth/register";
  static final List<String> GRANT_TYPES = List.of("authorization_code", "refresh_token");

  private static final Duration TIME_TO_BE_APPROVED = Duration.ofDays(7);
  private static final int MAX_REDIRECTS = 10;
  private static final int MAX_URI = 2_000;
  private static final Pattern LOOPBACK =
      Pattern.compile("^(http://(?:localhost|127\\.0\\.0\\.1|\\[::1]))(?::\\d+)?(?=[/?]|$)");
  private static final List<String> SCHEMES =
      List.of("https", "cursor", "vscode", "vscode-insiders", "windsurf");

  record Client(String clientId, String clientName, List<String> redirectUris) {
    /** A program on the user's machine listens on whichever port is free (RFC 8252). */
    boolean mayReturnTo(String uri) {
      return isAcceptable(uri)
          && redirectUris.stream()
              .anyMatch(known -> withoutLoopbackPort(known).equals(withoutLoopbackPort(uri)));
    }

    private static String withoutLoopbackPort(String uri) {
      return LOOPBACK.matcher(uri).replaceFirst("$1");
    }
  }

  public Endpoint endpoint(AccessGuard guard, RefusalLog refusals) {
    return new Endpoint(
        "POST",
        PATH,
        Endpoint.Style.API,
        Audience.ANYONE,
        OAuthError.reporting(
            PATH,
            refusals,
            exchange -> {
              guard.countPost(exchange.identity().orElseThrow());
              register(exchange);
            }));
  }

  Optional<Client> find(String id) {
    return database.first(
        "SELECT metadata FROM server_client WHERE id = ?",
        row -> Json.read(row.text("metadata"), Client.class),
        id);
  }

  void keep(Client client) {
    database.update("UPDATE server_client SET expires_at = NULL WHERE id = ?", client.clientId());
  }

  private void register(Exchange exchange) {
    JsonNode wanted;
    try {
      wanted = exchange.json();
    } catch (ToolError _) {
      throw new OAuthError("invalid_client_metadata", "The body must be a JSON object.");
    }
    List<String> uris =
        wanted.path("redirect_uris").valueStream().map(uri -> uri.asString("")).toList();
    if (uris.isEmpty()
        || uris.size() > MAX_REDIRECTS
        || !uris.stream().allMatch(ClientRegistration::isAcceptable)) {
      throw new OAuthError(
          "invalid_redirect_uri",
          "Give 1 to "
              + MAX_REDIRECTS
              + " redirect_uris, each https or on loopback, and without a fragment.");
    }
    String name = Texts.shorten(ControlCodes.oneLine(wanted.path("client_name").asString("")), 80);
    Client client =
        new Client(
            TokenGenerator.name("client_"), name.isBlank() ? "An unnamed program" : name, uris);
    database.update(
        "INSERT INTO server_client (id, metadata, expires_at) VALUES (?, ?, ?)",
        client.clientId(),
        Json.compact(client),
        clock.instant().plus(TIME_TO_BE_APPROVED));
    exchange.sendJson(
        201,
        Json.tree(client)
            .asObject()
            .put("client_id_issued_at", clock.instant().getEpochSecond())
            .put("token_endpoint_auth_method", "none")
            .set("grant_types", Json.tree(GRANT_TYPES))
            .set("response_types", Json.array().add("code")));
  }

  private static boolean isAcceptable(String text) {
    try {
      URI uri = new URI(text);
      return text.length() <= MAX_URI
          && text.equals(uri.toASCIIString())
          && uri.getHost() != null
          && uri.getFragment() == null
          && uri.getUserInfo() == null
          && (SCHEMES.contains(String.valueOf(uri.getScheme())) || LOOPBACK.matcher(text).find());
    } catch (URISyntaxException _) {
      return false;
    }
  }
}
