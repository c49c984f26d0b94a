/**
 * The core that every part stands on. {@link dev.selvedge.runtime.Core} assembles it from a home
 * and a list of parts; everything else reaches a tool through its Dispatcher.
 */
@NullMarked
package dev.selvedge.runtime;

import org.jspecify.annotations.NullMarked;
