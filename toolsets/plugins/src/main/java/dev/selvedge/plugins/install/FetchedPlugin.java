package dev.selvedge.plugins.install;

import dev.selvedge.plugins.store.PluginFiles;
import dev.selvedge.plugins.store.TrustLevel;
import org.jspecify.annotations.Nullable;

/**
 * A plugin as it arrived.
 *
 * @param source where to get it again; it holds no credentials
 */
record FetchedPlugin(
    PluginFiles files,
    String folderName,
    String source,
    @Nullable String commit,
    TrustLevel trust) {}
