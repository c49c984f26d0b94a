/**
 * Repeats work that failed for a reason that may pass. Start at {@link
 * dev.selvedge.io.retry.Retry}.
 */
@NullMarked
package dev.selvedge.io.retry;

import org.jspecify.annotations.NullMarked;
