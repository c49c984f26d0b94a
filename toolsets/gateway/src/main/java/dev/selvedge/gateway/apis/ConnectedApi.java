package dev.selvedge.gateway.apis;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.ProductProfile;
import dev.selvedge.gateway.http.ApiTransport;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.Spec;

/**
 * An API made ready to be called.
 *
 * @param specOwner the name under which its spec is stored
 * @param basePath the path that every request begins with
 */
public record ConnectedApi(
    ApiConfig api,
    String specOwner,
    Spec spec,
    ProductProfile profile,
    String basePath,
    ApiTransport transport) {
  public String name() {
    return api.name();
  }

  /** An operation's own {@code servers} replace the spec's base path, and not a proxy's prefix. */
  public String basePathOf(Operation operation) {
    if (operation.basePath() == null) {
      return basePath;
    }
    String ofSpec = requireNonNullElse(profile.basePath(), spec.facts().basePath());
    String prefix = basePath.substring(0, basePath.length() - ofSpec.length());
    return ApiConfig.joined(prefix, operation.basePath());
  }
}
