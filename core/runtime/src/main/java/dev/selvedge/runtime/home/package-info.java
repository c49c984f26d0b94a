/** The folder in which Selvedge keeps everything, and the settings read from it. */
@NullMarked
package dev.selvedge.runtime.home;

import org.jspecify.annotations.NullMarked;
