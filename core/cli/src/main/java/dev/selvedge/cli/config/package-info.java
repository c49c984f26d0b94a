/** The commands that open an editor on the settings, or ask for a secret. */
@NullMarked
package dev.selvedge.cli.config;

import org.jspecify.annotations.NullMarked;
