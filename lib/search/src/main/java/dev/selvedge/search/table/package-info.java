/**
 * Gives text a meaning without running a model, from a trained table of one vector for each term.
 * Read {@link dev.selvedge.search.table.TermTable} first. {@code ./dev train} makes the table.
 */
@NullMarked
package dev.selvedge.search.table;

import org.jspecify.annotations.NullMarked;
