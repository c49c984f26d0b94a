/**
 * What followed a minute, counted in whole numbers by day so that no order of work can change a
 * result. Start at {@link dev.selvedge.market.outcome.DailyCounts}.
 */
@NullMarked
package dev.selvedge.market.outcome;

import org.jspecify.annotations.NullMarked;
