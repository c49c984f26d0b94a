/**
 * Turns text into what is compared: {@link dev.selvedge.search.text.TermTokenizer} for matching,
 * and {@link dev.selvedge.search.text.Shingles} for telling copies. A change to either changes what
 * an index holds, so raise the index format with it.
 */
@NullMarked
package dev.selvedge.search.text;

import org.jspecify.annotations.NullMarked;
