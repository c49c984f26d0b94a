package dev.selvedge.server.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.ServerSettings;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Checks access tokens that the team's own provider has signed. */
public final class OidcVerifier {
  /** Starts the caller id of a user of the provider. */
  public static final String CALLER = "oidc:";

  private static final String SECURE =
      "(?i)https://.+|http://(localhost|127\\.0\\.0\\.1|\\[::1])([:/].*)?";

  private static final String ENTRA =
      "(?i)https://([^/]+\\.)?(microsoftonline\\.(com|us|cn)|ciamlogin\\.com|windows\\.net)/.*";

  private final String issuer;
  private final Set<String> audiences;
  private final String claim;
  private final List<String> scopes;
  private final List<String> readers;
  private final List<String> operators;
  private final List<String> admins;
  private final DefaultResourceRetriever web = new DefaultResourceRetriever(3_000, 3_000, 1 << 20);
  private final Lazy<JsonNode> description = new Lazy<>(this::describe);
  private final Lazy<DefaultJWTProcessor<SecurityContext>> processor = new Lazy<>(this::discover);

  private OidcVerifier(ServerSettings.Values settings, Set<String> audiences) {
    this.issuer = settings.get(ServerSettings.OIDC_ISSUER).strip();
    this.audiences = audiences;
    this.claim = settings.get(ServerSettings.OIDC_CLAIM);
    this.scopes = ServerSettings.items(settings, ServerSettings.OIDC_SCOPES);
    this.readers = ServerSettings.items(settings, ServerSettings.OIDC_READERS);
    this.operators = ServerSettings.items(settings, ServerSettings.OIDC_OPERATORS);
    this.admins = ServerSettings.items(settings, ServerSettings.OIDC_ADMINS);
  }

  /** The provider that the settings name. It is first contacted when a token of its own arrives. */
  public static Optional<OidcVerifier> from(
      ServerSettings.Values settings, Optional<String> publicUrl) {
    if (!isConfigured(settings)) {
      return Optional.empty();
    }
    String audience = settings.get(ServerSettings.OIDC_AUDIENCE).strip();
    if (!audience.isEmpty()) {
      return Optional.of(new OidcVerifier(settings, Set.of(audience)));
    }
    String url =
        publicUrl.orElseThrow(
            () ->
                ToolError.invalid(
                    "With serve.oidc.issuer, set serve.oidc.audience or serve.public_url too, so"
                        + " that tokens meant for other services are refused."));
    return Optional.of(
        new OidcVerifier(settings, Set.of(url + "/mcp", url + "/api/mcp", url + "/mcp/pro")));
  }

  /** Checks the ID tokens that the provider gives the client through which visitors sign in. */
  public static Optional<OidcVerifier> forClient(ServerSettings.Values settings) {
    String client = settings.get(ServerSettings.OIDC_CLIENT).strip();
    return client.isEmpty() || !isConfigured(settings)
        ? Optional.empty()
        : Optional.of(new OidcVerifier(settings, Set.of(client)));
  }

  private static boolean isConfigured(ServerSettings.Values settings) {
    String issuer = settings.get(ServerSettings.OIDC_ISSUER).strip();
    if (!issuer.isEmpty() && !issuer.matches(SECURE)) {
      throw ToolError.invalid(
          "serve.oidc.issuer must be an https:// URL, exactly as the provider writes it in its"
              + " tokens.");
    }
    return !issuer.isEmpty();
  }

  /** One of the addresses in the provider's description, such as its {@code token_endpoint}. */
  public String endpoint(String name) {
    String address = description.get().path(name).asString("");
    if (!address.matches(SECURE)) {
      throw unreachable(new IOException("it names no https " + name));
    }
    return address;
  }

  public String issuer() {
    return issuer;
  }

  /** What a client should ask for. Entra ID wants a scope, and one that belongs to the resource. */
  public List<String> scopesFor(String resource) {
    return !scopes.isEmpty()
        ? scopes
        : List.of(issuer.matches(ENTRA) ? resource + "/.default" : "openid");
  }

  public Optional<Identity> verify(String token) {
    try {
      JWTClaimsSet claims = processor.get().process(token, null);
      JsonNode tree = Json.parse(claims.toString(), "The token");
      String name =
          tree.path("preferred_username").asString(tree.path("name").asString(claims.getSubject()));
      return Optional.of(
          new Identity(
              CALLER + Sha256.of(issuer + " " + claims.getSubject()).substring(0, 20),
              name,
              roleIn(tree),
              List.of()));
    } catch (RateLimitReachedException | ParseException | BadJOSEException _) {
      return Optional.empty();
    } catch (KeySourceException e) {
      throw unreachable(e);
    } catch (JOSEException _) {
      return Optional.empty();
    }
  }

  private Role roleIn(JsonNode claims) {
    JsonNode value =
        claims.has(claim) ? claims.get(claim) : claims.at("/" + claim.replace('.', '/'));
    List<String> groups =
        value.isArray()
            ? value.valueStream().map(group -> group.asString("")).toList()
            : List.of(value.asString("").split(" ", -1));
    if (!Collections.disjoint(groups, admins)) {
      return Role.ADMIN;
    }
    if (!Collections.disjoint(groups, operators)) {
      return Role.OPERATOR;
    }
    if (readers.isEmpty() || !Collections.disjoint(groups, readers)) {
      return Role.READER;
    }
    throw ToolError.forbidden(
        "Your account is in none of the groups that may use this server. Ask its operator.");
  }

  private JsonNode describe() {
    try {
      URL address =
          URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration").toURL();
      JsonNode provider =
          Json.parse(web.retrieveResource(address).getContent(), "The provider's description");
      if (!provider.path("issuer").asString("").equals(issuer)) {
        throw new IOException("it names another issuer");
      }
      return provider;
    } catch (IOException | IllegalArgumentException | ToolError e) {
      throw unreachable(e);
    }
  }

  private DefaultJWTProcessor<SecurityContext> discover() {
    String keys = endpoint("jwks_uri");
    try {
      DefaultJWTProcessor<SecurityContext> made = new DefaultJWTProcessor<>();
      made.setJWSTypeVerifier(
          new DefaultJOSEObjectTypeVerifier<>(
              JOSEObjectType.JWT,
              new JOSEObjectType("at+jwt"),
              new JOSEObjectType("application/at+jwt"),
              null));
      Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
      algorithms.addAll(JWSAlgorithm.Family.EC);
      made.setJWSKeySelector(
          new JWSVerificationKeySelector<>(
              algorithms,
              JWKSourceBuilder.create(URI.create(keys).toURL(), web)
                  .refreshAheadCache(false)
                  .outageTolerant(true)
                  .build()));
      made.setJWTClaimsSetVerifier(
          new DefaultJWTClaimsVerifier<>(
              new HashSet<>(audiences),
              new JWTClaimsSet.Builder().issuer(issuer).build(),
              new HashSet<>(List.of("sub", "exp")),
              null));
      return made;
    } catch (IOException | IllegalArgumentException | ToolError e) {
      throw unreachable(e);
    }
  }

  private ToolError unreachable(Exception cause) {
    return new ToolError(
        ErrorCode.UNAVAILABLE,
        "The server could not read the keys of "
            + issuer
            + ", and so cannot check your token. Try again, or tell its operator.",
        cause);
  }
}
