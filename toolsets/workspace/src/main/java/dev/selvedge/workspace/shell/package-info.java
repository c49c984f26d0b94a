/**
 * Runs commands and code. {@link dev.selvedge.workspace.shell.CommandLauncher} decides between the
 * sandbox and asking the person.
 */
@NullMarked
package dev.selvedge.workspace.shell;

import org.jspecify.annotations.NullMarked;
