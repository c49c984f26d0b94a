/** A conversation and its turns. It emits events and draws nothing. Start at {@link Turn}. */
@NullMarked
package dev.selvedge.agent.loop;

import org.jspecify.annotations.NullMarked;
