package dev.selvedge.plugins.discovery;

import static java.util.Objects.requireNonNull;

import dev.selvedge.plugins.manifest.Spec;
import dev.selvedge.plugins.store.Stamp;
import dev.selvedge.plugins.store.Trust;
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
public record Found(
    String name,
    Origin origin,
    String location,
    @Nullable Spec spec,
    @Nullable Stamp stamp,
    boolean enabled,
    State state,
    String problem,
    Grant grant,
    String revision) {

  /** The manifest of a plugin that is known to have one. */
  public Spec declared() {
    return requireNonNull(spec);
  }

  public Path folder() {
    return Path.of(location);
  }

  public Trust trust() {
    return stamp == null ? Trust.UNVERIFIED : stamp.trust();
  }
}
