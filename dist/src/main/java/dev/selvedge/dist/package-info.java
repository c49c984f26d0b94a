/**
 * Runs {@code ./dev dist}. Start at {@link dev.selvedge.dist.Dist}; {@link
 * dev.selvedge.dist.Packager} says what a package holds.
 */
@NullMarked
package dev.selvedge.dist;

import org.jspecify.annotations.NullMarked;
