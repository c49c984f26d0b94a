/** Replacing, locking and deleting files. */
@NullMarked
package dev.selvedge.io.file;

import org.jspecify.annotations.NullMarked;
