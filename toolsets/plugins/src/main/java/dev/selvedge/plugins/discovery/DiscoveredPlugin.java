package dev.selvedge.plugins.discovery;

import static java.util.Objects.requireNonNull;

import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.store.AcceptedVersion;
import dev.selvedge.plugins.store.TrustLevel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A plugin as it stands at one moment. Two that are equal can share a process.
 *
 * @param location its folder, or its pip entry point
 * @param spec null if its manifest cannot be read
 * @param problem why it may not run, and what to do; empty if it may
 * @param revision changes with its code, and with each choice that the user makes about it
 */
public record DiscoveredPlugin(
    String name,
    PluginOrigin origin,
    String location,
    @Nullable PluginManifest spec,
    @Nullable AcceptedVersion stamp,
    boolean enabled,
    PluginState state,
    String problem,
    GrantedValues grant,
    String revision) {

  /** The manifest of a plugin that is known to have one. */
  public PluginManifest declared() {
    return requireNonNull(spec);
  }

  public Path folder() {
    return Path.of(location);
  }

  public TrustLevel trust() {
    return stamp == null ? TrustLevel.UNVERIFIED : stamp.trust();
  }
}
