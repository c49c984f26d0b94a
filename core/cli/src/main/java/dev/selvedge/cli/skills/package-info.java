/** The commands for skills that ask questions, or answer a host's hook. */
@NullMarked
package dev.selvedge.cli.skills;

import org.jspecify.annotations.NullMarked;
