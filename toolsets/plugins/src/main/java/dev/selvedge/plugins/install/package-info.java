/**
 * Fetches, audits and activates plugins. Start with {@link dev.selvedge.plugins.install.Installer}.
 */
@NullMarked
package dev.selvedge.plugins.install;

import org.jspecify.annotations.NullMarked;
