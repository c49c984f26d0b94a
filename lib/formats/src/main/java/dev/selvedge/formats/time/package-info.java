/** Measuring time with a clock that can be set. */
@NullMarked
package dev.selvedge.formats.time;

import org.jspecify.annotations.NullMarked;
