package dev.selvedge.apps.store;

import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One immutable version of an application.
 *
 * @param launch the version whose processes this one runs on
 * @param config with its environment values hidden
 * @param code null if it runs in place
 */
public record Release(
    long version,
    long launch,
    AppConfig config,
    @Nullable Code code,
    Story story,
    Standing standing,
    @Nullable ReleaseProblem failure) {
  /** Why a release was made. */
  public enum Kind {
    CREATE,
    CHANGE,
    REDEPLOY,
    ROLLBACK,
    AUTOMATIC_ROLLBACK,
    STOP
  }

  /** Whether a release has ever worked. */
  public enum Standing {
    UNPROVEN,
    HEALTHY,
    FAILED
  }

  /** Who made a release, when, and what it changed. */
  public record Story(Kind kind, String by, Instant at, List<AppConfigChange> changes) {}
}
