/** The terminal agent. {@link AgentToolset} declares it, and {@code loop.Turn} is its heart. */
@NullMarked
package dev.selvedge.agent;

import org.jspecify.annotations.NullMarked;
