/**
 * Deterministic research over recorded market data. Files come in through {@code ingest} into
 * {@code store}; {@code feature} and {@code outcome} turn them into numbers, and {@code study}
 * counts those.
 */
@NullMarked
package dev.selvedge.market;

import org.jspecify.annotations.NullMarked;
