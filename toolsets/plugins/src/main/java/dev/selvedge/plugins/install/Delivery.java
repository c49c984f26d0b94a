package dev.selvedge.plugins.install;

import dev.selvedge.plugins.store.Bundle;
import dev.selvedge.plugins.store.Trust;
import org.jspecify.annotations.Nullable;

/**
 * A plugin as it arrived.
 *
 * @param source where to get it again; it holds no credentials
 */
record Delivery(
    Bundle files, String folderName, String source, @Nullable String commit, Trust trust) {}
