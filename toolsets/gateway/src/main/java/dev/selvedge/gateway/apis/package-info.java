/**
 * The APIs that the gateway knows, from the database or a {@code .env} file, and the operator's
 * tools for them. Start with {@link dev.selvedge.gateway.apis.Apis}.
 */
@NullMarked
package dev.selvedge.gateway.apis;

import org.jspecify.annotations.NullMarked;
