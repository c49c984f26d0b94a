/** Connects the agent to chats. Read {@link dev.selvedge.agent.channels.Switchboard} first. */
@NullMarked
package dev.selvedge.agent.channels;

import org.jspecify.annotations.NullMarked;
