package dev.selvedge.mcp.client.oauth;

import dev.selvedge.api.Alias;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What an entry may say of its sign-in. All of it is optional where the server can be asked. */
public record OAuthSettings(
    @Alias("clientId") @Nullable String clientId,
    @Alias("clientSecret") @Nullable String clientSecret,
    @Nullable String authMethod,
    @Nullable String grantType,
    @Nullable String authorizationUrl,
    @Nullable String tokenUrl,
    @Alias("redirect_uri") @Nullable String redirectUrl,
    @Alias("scope") List<String> scopes,
    @Nullable String audience,
    @Nullable String resource,
    @Nullable String refreshToken,
    Map<String, String> authorizationParams,
    Map<String, String> extraParams) {
  public static final OAuthSettings NONE = Json.bind(Json.object(), OAuthSettings.class);

  /** With references filled in, and each secret shown to {@code secret}. */
  public OAuthSettings filled(UnaryOperator<String> fill, UnaryOperator<String> secret) {
    ObjectNode tree = Json.tree(this).asObject();
    for (String field : List.copyOf(tree.propertyNames())) {
      if (tree.path(field).isString()) {
        String value = fill.apply(tree.path(field).asString());
        tree.put(field, EnvironmentAllowlist.namesASecret(field) ? secret.apply(value) : value);
      }
    }
    return Json.bind(tree, OAuthSettings.class);
  }

  /** Whether the client signs in as itself, with no person. */
  boolean isForAMachine() {
    return "client_credentials".equals(grantType)
        || ((grantType == null || grantType.equals("auto"))
            && clientSecret != null
            && tokenUrl != null
            && authorizationUrl == null
            && refreshToken == null);
  }
}
