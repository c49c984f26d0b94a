/** The worktree of a conversation. */
@NullMarked
package dev.selvedge.workspace.git;

import org.jspecify.annotations.NullMarked;
