/** Single moments and moves: what the record showed at them, and before them. */
@NullMarked
package dev.selvedge.market.moment;

import org.jspecify.annotations.NullMarked;
