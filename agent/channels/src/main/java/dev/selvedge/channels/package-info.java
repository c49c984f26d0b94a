/** Connects the agent to chats. Read {@link dev.selvedge.channels.ChannelManager} first. */
@NullMarked
package dev.selvedge.channels;

import org.jspecify.annotations.NullMarked;
