/** Connects the agent to chats. Read {@link dev.selvedge.channels.Switchboard} first. */
@NullMarked
package dev.selvedge.channels;

import org.jspecify.annotations.NullMarked;
