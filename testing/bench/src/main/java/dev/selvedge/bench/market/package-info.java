/** The market benchmark, beside Polars. */
@NullMarked
package dev.selvedge.bench.market;

import org.jspecify.annotations.NullMarked;
