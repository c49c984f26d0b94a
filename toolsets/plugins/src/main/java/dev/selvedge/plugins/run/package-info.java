/**
 * Starts plugins, calls them and stops those that misbehave. Start with {@link
 * dev.selvedge.plugins.run.PluginRegistry}.
 */
@NullMarked
package dev.selvedge.plugins.run;

import org.jspecify.annotations.NullMarked;
