/**
 * Keeps messages safe on their way in and out. Read {@link dev.selvedge.channels.queue.Inbox}
 * first.
 */
@NullMarked
package dev.selvedge.channels.queue;

import org.jspecify.annotations.NullMarked;
