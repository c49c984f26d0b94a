/** The agent in a terminal. Start at {@link TerminalChat}. */
@NullMarked
package dev.selvedge.tui;

import org.jspecify.annotations.NullMarked;
