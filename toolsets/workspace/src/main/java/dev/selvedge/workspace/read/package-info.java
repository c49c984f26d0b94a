/**
 * Reads and searches files, with credentials masked by {@link
 * dev.selvedge.workspace.read.RedactedText}.
 */
@NullMarked
package dev.selvedge.workspace.read;

import org.jspecify.annotations.NullMarked;
