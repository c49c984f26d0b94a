/**
 * Immutable Parquet partitions, gathered in revisions that are named by their content. Start at
 * {@link dev.selvedge.market.store.MarketDataStore}.
 */
@NullMarked
package dev.selvedge.market.store;

import org.jspecify.annotations.NullMarked;
