package dev.selvedge.server.oauth;

import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.access.OidcVerifier;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.mcp.McpEndpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/**
 * The documents by which a client finds where to sign in (RFC 9728 and RFC 8414).
 *
 * @param provider the team's own provider, to which clients are sent in place of this server
 */
public record DiscoveryDocuments(Optional<OidcVerifier> provider) {
  private static final String RESOURCE = "/.well-known/oauth-protected-resource";

  public List<Endpoint> endpoints() {
    List<Endpoint> endpoints = new ArrayList<>();
    endpoints.add(document(RESOURCE, origin -> resource(origin, "/mcp")));
    McpEndpoint.PATHS.forEach(
        path -> endpoints.add(document(RESOURCE + path, origin -> resource(origin, path))));
    endpoints.add(document("/.well-known/oauth-authorization-server", DiscoveryDocuments::server));
    return endpoints;
  }

  /** The WWW-Authenticate header of a 401 at one of the MCP paths. */
  public String challenge(Exchange exchange, String path) {
    return "Bearer "
        + (exchange.header("Authorization").isPresent() ? "error=\"invalid_token\", " : "")
        + "resource_metadata=\""
        + exchange.origin()
        + RESOURCE
        + path
        + "\""
        + provider
            .map(
                own ->
                    ", scope=\"" + String.join(" ", own.scopesFor(exchange.origin() + path)) + "\"")
            .orElse("");
  }

  /** Tokens are for this server's MCP alone, so a request for any other resource is refused. */
  static void checkResource(Exchange exchange) {
    String wanted = exchange.parameter("resource").replaceFirst("/$", "");
    boolean ours =
        wanted.equalsIgnoreCase(exchange.origin())
            || McpEndpoint.PATHS.stream()
                .anyMatch(path -> wanted.equalsIgnoreCase(exchange.origin() + path));
    if (!wanted.isEmpty() && !ours) {
      throw new OAuthError("invalid_target", "The resource must be this server's MCP address.");
    }
  }

  private static Endpoint document(String path, Function<String, ObjectNode> content) {
    return new Endpoint(
        "GET",
        path,
        Endpoint.Style.FREE,
        Audience.ANYONE,
        exchange -> exchange.sendJson(200, content.apply(exchange.origin())));
  }

  private ObjectNode resource(String origin, String path) {
    ObjectNode document =
        Json.object()
            .put("resource", origin + path)
            .put("resource_name", "Selvedge")
            .set(
                "authorization_servers",
                Json.array().add(provider.map(OidcVerifier::issuer).orElse(origin)))
            .set("bearer_methods_supported", Json.array().add("header"));
    provider.ifPresent(
        own -> document.set("scopes_supported", Json.tree(own.scopesFor(origin + path))));
    return document;
  }

  private static ObjectNode server(String origin) {
    return Json.object()
        .put("issuer", origin)
        .put("authorization_endpoint", origin + ConsentPage.PATH)
        .put("token_endpoint", origin + TokenEndpoint.PATH)
        .put("registration_endpoint", origin + ClientRegistration.PATH)
        .put("revocation_endpoint", origin + TokenEndpoint.REVOCATION_PATH)
        .put("authorization_response_iss_parameter_supported", true)
        .set("response_types_supported", Json.array().add("code"))
        .set("grant_types_supported", Json.tree(ClientRegistration.GRANT_TYPES))
        .set("code_challenge_methods_supported", Json.array().add("S256"))
        .set("token_endpoint_auth_methods_supported", Json.array().add("none"))
        .set("revocation_endpoint_auth_methods_supported", Json.array().add("none"));
  }
}
