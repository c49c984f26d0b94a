/**
 * What is kept in the home: plugins' files, and apart from them the {@link
 * dev.selvedge.plugins.store.InstalledPlugins} of what the user has accepted.
 */
@NullMarked
package dev.selvedge.plugins.store;

import org.jspecify.annotations.NullMarked;
