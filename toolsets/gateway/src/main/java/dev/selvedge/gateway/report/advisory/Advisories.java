package dev.selvedge.gateway.report.advisory;

import dev.selvedge.api.Range;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dated list of security advisories.
 *
 * @param partial whether some may be missing, so that a network to which none applies is not clear
 */
public record Advisories(
    @Nullable Integer format, Instant updated, boolean partial, List<Advisory> advisories) {
  static final int FORMAT = 1;

  /** What an advisory is about. */
  public enum Product {
    ECOS,
    ORCHESTRATOR
  }

  /**
   * One advisory.
   *
   * @param olderUnknown whether the older trains that it leaves out may be affected too, as when a
   *     vendor assesses only those that it still maintains
   */
  public record Advisory(
      String id,
      String title,
      @Nullable String severity,
      Product product,
      @Range(min = 1) List<VersionRange> affected,
      boolean olderUnknown,
      @Nullable String url) {
    public boolean affects(String version) {
      return !version.isEmpty() && affected.stream().anyMatch(range -> range.include(version));
    }

    /** Whether a release is neither named nor cleared. */
    public boolean leavesOpen(String version) {
      return olderUnknown
          && !version.isEmpty()
          && !affects(version)
          && affected.stream().anyMatch(range -> range.beginAfter(version))
          && affected.stream().noneMatch(range -> range.touchTrainOf(version));
    }

    /** This entry, affecting also the releases that another account of the same flaw names. */
    Advisory widenedBy(Advisory other) {
      if (!id.equals(other.id) || product != other.product) {
        return this;
      }
      List<VersionRange> both =
          Stream.concat(affected.stream(), other.affected.stream()).distinct().toList();
      return new Advisory(id, title, severity, product, both, olderUnknown, url);
    }
  }
}
