/**
 * Files on disk: hashing them, replacing them atomically, locking them, and reading compressed
 * ones.
 */
@NullMarked
package dev.selvedge.formats.file;

import org.jspecify.annotations.NullMarked;
