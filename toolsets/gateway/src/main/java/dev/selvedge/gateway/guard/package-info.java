/**
 * What may be sent, and what may come back. {@link dev.selvedge.gateway.guard.RequestPolicy} judges
 * requests and {@link dev.selvedge.gateway.guard.SecretFinder} replies, both by a {@link
 * dev.selvedge.gateway.config.ProductProfile}. To support another product, add a profile's JSON and
 * its kind.
 */
@NullMarked
package dev.selvedge.gateway.guard;

import org.jspecify.annotations.NullMarked;
