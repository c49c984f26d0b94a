package dev.selvedge.apps.store;

import dev.selvedge.api.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor saw of one release.
 *
 * @param routing what there is to say of its hostnames
 */
public record ReleaseStatus(
    long version,
    Application.State state,
    List<Copy> copies,
    @Nullable ReleaseProblem problem,
    @Nullable String routing) {
  /** One running or recently ended copy. */
  public record Copy(
      @Doc("The device that it is on") String device,
      @Doc("Whether it runs the current release") boolean current,
      @Doc("Whether it is running") boolean running,
      @Doc("Whether its health check passes") boolean healthy,
      @Doc("Where it listens") @Nullable String address,
      @Doc("The id of its process group, on the local device") @Nullable Long pid,
      @Doc("How often it has been started again") int restarts) {}
}
