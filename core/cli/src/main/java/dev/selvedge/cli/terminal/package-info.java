/**
 * What a person sees. {@link dev.selvedge.cli.terminal.Terminal} knows the streams, the width and
 * whether colour is wanted; no other class asks the system.
 */
@NullMarked
package dev.selvedge.cli.terminal;

import org.jspecify.annotations.NullMarked;
