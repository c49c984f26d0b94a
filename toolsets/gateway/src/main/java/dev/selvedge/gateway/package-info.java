/**
 * Guarded access to any OpenAPI service. {@link dev.selvedge.gateway.GatewayToolset} assembles the
 * packages below it; {@link dev.selvedge.gateway.call.Gateway} is the one path that a request
 * takes.
 */
@NullMarked
package dev.selvedge.gateway;

import org.jspecify.annotations.NullMarked;
