/** Hashing files and reading compressed ones. */
@NullMarked
package dev.selvedge.formats.file;

import org.jspecify.annotations.NullMarked;
