/** The agent in a terminal. Start at {@link Chat}. */
@NullMarked
package dev.selvedge.tui;

import org.jspecify.annotations.NullMarked;
