package dev.selvedge.gateway.apis;

import dev.selvedge.gateway.config.Api;
import dev.selvedge.gateway.config.Profile;
import dev.selvedge.gateway.http.Transport;
import dev.selvedge.gateway.spec.Spec;

/**
 * An API made ready to be called.
 *
 * @param specOwner the name under which its spec is stored
 * @param basePath the path that every request begins with
 */
public record Service(
    Api api, String specOwner, Spec spec, Profile profile, String basePath, Transport transport) {
  public String name() {
    return api.name();
  }
}
