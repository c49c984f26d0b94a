/** Benchmarks of the apps toolset. */
@NullMarked
package dev.selvedge.bench.apps;

import org.jspecify.annotations.NullMarked;
