/** The tools by which the agent program, never its model, opens and closes a workspace. */
@NullMarked
package dev.selvedge.workspace.session;

import org.jspecify.annotations.NullMarked;
