/** The commands that start the agent: in a terminal, for a script, in an editor, or as a proxy. */
@NullMarked
package dev.selvedge.cli.agent;

import org.jspecify.annotations.NullMarked;
