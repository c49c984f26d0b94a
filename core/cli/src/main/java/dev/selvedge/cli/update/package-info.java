/**
 * Brings this copy of the program up to date. Start at {@link
 * dev.selvedge.cli.update.UpdateToolset}.
 */
@NullMarked
package dev.selvedge.cli.update;

import org.jspecify.annotations.NullMarked;
