/**
 * Finds plugins and decides which may run, without running any. Start with {@link
 * dev.selvedge.plugins.discovery.PluginScanner}.
 */
@NullMarked
package dev.selvedge.plugins.discovery;

import org.jspecify.annotations.NullMarked;
