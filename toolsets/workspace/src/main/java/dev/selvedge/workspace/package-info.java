/**
 * The agent's hands: files, a sandboxed shell and the web, as ordinary local tools. Start with
 * {@link dev.selvedge.workspace.access.Workspace}, which says where a conversation may work.
 */
@NullMarked
package dev.selvedge.workspace;

import org.jspecify.annotations.NullMarked;
