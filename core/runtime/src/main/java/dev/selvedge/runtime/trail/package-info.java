/**
 * The audit trail of calls that reach outside Selvedge. Unlike the event log it is written before a
 * change is made, and no caller can have it forgotten.
 */
@NullMarked
package dev.selvedge.runtime.trail;

import org.jspecify.annotations.NullMarked;
