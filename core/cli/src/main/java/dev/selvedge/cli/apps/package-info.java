/** The commands for applications that read files, ask questions or follow logs. */
@NullMarked
package dev.selvedge.cli.apps;

import org.jspecify.annotations.NullMarked;
