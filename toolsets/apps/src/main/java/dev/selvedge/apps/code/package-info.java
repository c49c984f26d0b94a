/**
 * What releases run, and the data beside it. {@link dev.selvedge.apps.code.CodeBuilder} takes a
 * release's code, and {@link dev.selvedge.apps.code.ReleaseFolders} puts it where it runs.
 */
@NullMarked
package dev.selvedge.apps.code;

import org.jspecify.annotations.NullMarked;
