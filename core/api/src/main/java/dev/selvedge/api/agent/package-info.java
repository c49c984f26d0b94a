/** How a toolset takes part in the agent's conversations. Start at {@link AgentHook}. */
@NullMarked
package dev.selvedge.api.agent;

import org.jspecify.annotations.NullMarked;
