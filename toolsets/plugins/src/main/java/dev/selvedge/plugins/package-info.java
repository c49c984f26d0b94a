/**
 * Plugins of four kinds. One is put in place by {@code install}, found by {@code discovery},
 * started by {@code run} and told of conversations by {@code hooks}. Start with {@link
 * dev.selvedge.plugins.PluginsToolset}.
 */
@NullMarked
package dev.selvedge.plugins;

import org.jspecify.annotations.NullMarked;
