/**
 * What a plugin says about itself. Start with {@link
 * dev.selvedge.plugins.manifest.ManifestReader#read}.
 */
@NullMarked
package dev.selvedge.plugins.manifest;

import org.jspecify.annotations.NullMarked;
