/**
 * The {@code selvedge} program. {@link dev.selvedge.cli.Wiring} names its parts and hand-written
 * commands; every other command is generated from a tool's declaration.
 */
@NullMarked
package dev.selvedge.cli;

import org.jspecify.annotations.NullMarked;
