/**
 * Plugins' part in the agent's conversations. Start with {@link
 * dev.selvedge.plugins.hooks.PluginAgentHook}.
 */
@NullMarked
package dev.selvedge.plugins.hooks;

import org.jspecify.annotations.NullMarked;
