package dev.selvedge.apps.store;

import dev.selvedge.apps.config.AppConfig;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An application with its current release.
 *
 * @param observed what the supervisor last saw, perhaps of an earlier release
 */
public record Application(
    long id,
    Location location,
    boolean stopped,
    Release release,
    @Nullable ReleaseStatus observed) {
  /** How an application stands. */
  public enum State {
    DEPLOYING,
    RUNNING,
    /** It was healthy, and now is not. */
    DEGRADED,
    FAILED,
    STOPPED,
    /** It ended well, and is not to be restarted. */
    COMPLETED
  }

  /** The document, with its environment values hidden. */
  public AppConfig config() {
    return release.config();
  }

  public int wantedCopies() {
    return stopped ? 0 : config().copies();
  }

  public Optional<ReleaseStatus> current() {
    return Optional.ofNullable(observed).filter(seen -> seen.version() == release.version());
  }

  public State state() {
    return current().map(ReleaseStatus::state).orElse(State.DEPLOYING);
  }
}
