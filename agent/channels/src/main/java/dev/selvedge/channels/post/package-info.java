/**
 * Keeps messages safe on their way in and out. Read {@link dev.selvedge.channels.post.Inbox} first.
 */
@NullMarked
package dev.selvedge.channels.post;

import org.jspecify.annotations.NullMarked;
