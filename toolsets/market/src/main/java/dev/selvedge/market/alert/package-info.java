/**
 * Saved conditions, and their recurrences in data that is imported later. Nothing here sends
 * anything. Start at {@link dev.selvedge.market.alert.AlertChecker}.
 */
@NullMarked
package dev.selvedge.market.alert;

import org.jspecify.annotations.NullMarked;
