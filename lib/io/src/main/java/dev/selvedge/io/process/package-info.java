/** Starting and ending other programs. */
@NullMarked
package dev.selvedge.io.process;

import org.jspecify.annotations.NullMarked;
