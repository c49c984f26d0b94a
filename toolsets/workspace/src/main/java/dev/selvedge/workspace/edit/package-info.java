/**
 * Changes files. Every tool hands its changes to {@link
 * dev.selvedge.workspace.edit.EditTransaction}, which records them for undo before it writes.
 */
@NullMarked
package dev.selvedge.workspace.edit;

import org.jspecify.annotations.NullMarked;
