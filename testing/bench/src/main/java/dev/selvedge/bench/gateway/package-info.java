/** Benchmarks of the gateway. */
@NullMarked
package dev.selvedge.bench.gateway;

import org.jspecify.annotations.NullMarked;
