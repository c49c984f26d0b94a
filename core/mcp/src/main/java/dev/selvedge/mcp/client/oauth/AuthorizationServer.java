package dev.selvedge.mcp.client.oauth;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.Addresses;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Who issues a server's tokens, as RFC 9728 and RFC 8414 or OpenID's discovery tell it. What is
 * unknown is empty.
 */
record AuthorizationServer(
    String issuer,
    boolean namesItself,
    String authorizationUrl,
    String tokenUrl,
    String registrationUrl,
    boolean takesSecretInForm,
    String resource,
    String scope) {
  private static final String OF_RESOURCE = "/.well-known/oauth-protected-resource";
  private static final String OF_SERVER = "/.well-known/oauth-authorization-server";
  private static final String OF_OPENID = "/.well-known/openid-configuration";

  static AuthorizationServer find(OAuthRequests exchanges, OAuthSettings settings) {
    URI server = exchanges.server();
    String own = Addresses.origin(server) + bare(server.getRawPath());
    String scope = String.join(" ", settings.scopes());
    String method = requireNonNullElse(settings.authMethod(), "");
    if (settings.tokenUrl() != null) {
      return new AuthorizationServer(
          "",
          false,
          requireNonNullElse(settings.authorizationUrl(), ""),
          settings.tokenUrl(),
          "",
          !method.contains("basic"),
          requireNonNullElse(settings.resource(), ""),
          scope);
    }
    ObjectNode ping = Json.object().put("jsonrpc", "2.0").put("id", 0).put("method", "ping");
    String challenge =
        String.join(
            ", ", exchanges.post(server.toString(), ping).headers().allValues("WWW-Authenticate"));
    JsonNode guarded =
        first(
                exchanges,
                "authorization_servers",
                parameter(challenge, "resource_metadata"),
                Addresses.origin(server) + OF_RESOURCE + bare(server.getRawPath()),
                Addresses.origin(server) + OF_RESOURCE)
            .orElseGet(Json::object);
    String resource = guarded.path("resource").asString(own);
    URI named = Addresses.parse(resource);
    if (!(own + "/").startsWith(Addresses.origin(named) + bare(named.getRawPath()) + "/")) {
      throw ToolError.forbidden(
          "The server asks for a token that is meant for "
              + resource
              + ", which is not its own address. Check its url.");
    }
    JsonNode about =
        describe(
            exchanges,
            guarded.path("authorization_servers").path(0).asString(Addresses.origin(server)));
    if (scope.isEmpty()) {
      scope = parameter(challenge, "scope");
    }
    List<String> methods = texts(about.path("token_endpoint_auth_methods_supported"));
    return new AuthorizationServer(
        about.path("issuer").asString(""),
        about.path("authorization_response_iss_parameter_supported").asBoolean(false),
        about.path("authorization_endpoint").asString(""),
        about.path("token_endpoint").asString(""),
        about.path("registration_endpoint").asString(""),
        method.isEmpty()
            ? (methods.contains("client_secret_post") && !methods.contains("client_secret_basic"))
            : !method.contains("basic"),
        requireNonNullElse(settings.resource(), resource),
        scope.isEmpty() ? String.join(" ", texts(guarded.path("scopes_supported"))) : scope);
  }

  private static JsonNode describe(OAuthRequests exchanges, String issuer) {
    URI address = exchanges.checked(issuer);
    String origin = Addresses.origin(address);
    String path = bare(address.getRawPath());
    JsonNode about =
        first(
                exchanges,
                "token_endpoint",
                origin + OF_SERVER + path,
                origin + OF_OPENID + path,
                origin + path + OF_OPENID)
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        origin
                            + " does not say how to sign in. Give the server a bearer_token, or"
                            + " oauth.authorization_url and oauth.token_url."));
    if (!bare(about.path("issuer").asString("")).equals(bare(issuer))) {
      throw ToolError.forbidden(
          issuer
              + " describes another issuer than itself. If you trust it, give the server"
              + " oauth.authorization_url and oauth.token_url.");
    }
    return about;
  }

  private static Optional<JsonNode> first(OAuthRequests exchanges, String field, String... urls) {
    return Stream.of(urls)
        .filter(url -> !url.isEmpty())
        .distinct()
        .map(exchanges::get)
        .filter(answer -> answer.isOk() && answer.json().has(field))
        .map(OAuthRequests.Answer::json)
        .findFirst();
  }

  private static String parameter(String challenge, String name) {
    Matcher found =
        Pattern.compile("(?i)\\b" + name + "=(?:\"([^\"]*+)\"|([^\\s,]++))").matcher(challenge);
    return found.find() ? requireNonNullElse(found.group(1), found.group(2)) : "";
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(item -> item.asString("")).toList();
  }

  private static String bare(String path) {
    return path.replaceFirst("/$", "");
  }
}
