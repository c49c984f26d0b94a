package dev.selvedge.skills.source;

import dev.selvedge.api.Environment;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A source that a crawl came upon.
 *
 * @param typed what a user would have typed for it
 */
public record DiscoveredSource(String typed, @Nullable String ref, @Nullable String subfolder) {
  /** Follows an address that stands for many sources. */
  @FunctionalInterface
  public interface Finder {
    /** Empty if the address is not of that kind. A part that fails goes to {@code failed}. */
    Optional<List<DiscoveredSource>> follow(
        String typed, Environment where, Consumer<UnreachableSource> failed);
  }
}
