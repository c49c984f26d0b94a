/**
 * Where a conversation works. {@link dev.selvedge.workspace.access.PathPolicy} is the one statement
 * of what may be read and written, which the file tools and the sandbox both follow.
 */
@NullMarked
package dev.selvedge.workspace.access;

import org.jspecify.annotations.NullMarked;
