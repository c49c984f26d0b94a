/**
 * Runs {@code ./dev bench}. To add a benchmark, write a {@link dev.selvedge.bench.Suite} in a
 * package below this one and list it in {@link dev.selvedge.bench.Bench}; {@link
 * dev.selvedge.bench.BenchContext} has what suites share.
 */
@NullMarked
package dev.selvedge.bench;

import org.jspecify.annotations.NullMarked;
