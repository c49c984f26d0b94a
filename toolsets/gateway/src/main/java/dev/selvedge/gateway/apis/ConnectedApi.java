package dev.selvedge.gateway.apis;

import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.ProductProfile;
import dev.selvedge.gateway.http.ApiTransport;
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
}
