/**
 * What each caller loaded, rated and starred, and how that moves their later searches. Every record
 * belongs to a caller's id. Read {@link dev.selvedge.skills.learning.Preferences} first.
 */
@NullMarked
package dev.selvedge.skills.learning;

import org.jspecify.annotations.NullMarked;
