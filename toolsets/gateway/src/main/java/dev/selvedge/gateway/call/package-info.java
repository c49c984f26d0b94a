/**
 * Making a request and reading its reply. {@link dev.selvedge.gateway.call.Gateway} applies the
 * guards in order; {@link dev.selvedge.gateway.call.RequestBuilder} checks and encodes what a
 * caller asked.
 */
@NullMarked
package dev.selvedge.gateway.call;

import org.jspecify.annotations.NullMarked;
