/**
 * Sign-in in front of applications, for a reverse proxy to ask. Start at {@link
 * dev.selvedge.server.gate.Gate}.
 */
@NullMarked
package dev.selvedge.server.gate;

import org.jspecify.annotations.NullMarked;
