/**
 * The worktree of a conversation, and the system's git, run so that a repository starts nothing.
 */
@NullMarked
package dev.selvedge.workspace.git;

import org.jspecify.annotations.NullMarked;
