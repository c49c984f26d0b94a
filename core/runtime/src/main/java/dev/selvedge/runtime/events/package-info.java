/** The record of who called what, and how it ended. */
@NullMarked
package dev.selvedge.runtime.events;

import org.jspecify.annotations.NullMarked;
