/**
 * Who is calling: keys, the tokens that derive from them, and those of an outside provider. Read
 * {@link dev.selvedge.server.access.Authenticator} first.
 */
@NullMarked
package dev.selvedge.server.access;

import org.jspecify.annotations.NullMarked;
