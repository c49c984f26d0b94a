/**
 * Keeps messages safe on their way in and out. Read {@link dev.selvedge.agent.channels.post.Inbox}
 * first.
 */
@NullMarked
package dev.selvedge.agent.channels.post;

import org.jspecify.annotations.NullMarked;
