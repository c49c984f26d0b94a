/**
 * Lists of plugins that others keep, and their cache. Start with {@link
 * dev.selvedge.plugins.hub.Hubs}.
 */
@NullMarked
package dev.selvedge.plugins.hub;

import org.jspecify.annotations.NullMarked;
