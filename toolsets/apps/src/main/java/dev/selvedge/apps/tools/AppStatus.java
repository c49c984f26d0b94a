package dev.selvedge.apps.tools;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.apps.store.Application.State;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseStatus;
import dev.selvedge.formats.json.JsonShape;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How an application stands. */
public record AppStatus(
    String application,
    long version,
    State state,
    @Doc("The code that its release holds; absent if it runs in place") @Nullable String code,
    @Doc("Its copies, with the device of each and whether it runs the current release")
        List<ReleaseStatus.Copy> devices,
    @Doc("Why the current release does not work") @Nullable ReleaseProblem problem,
    @Doc("Why the release before this one was rolled back") @Nullable Failure lastFailure,
    @Untrusted @Nullable String note,
    @Doc("Whether its deploy was waited for") boolean waited) {

  /** A release that was rolled back. */
  public record Failure(@Doc("The release that failed") long version, ReleaseProblem problem) {}

  /** Whoever waits for a deploy learns from the exit code whether it worked. */
  Optional<ToolError> shortfall() {
    boolean isWell = state == State.RUNNING || state == State.COMPLETED || state == State.STOPPED;
    if (!waited || (isWell && lastFailure == null)) {
      return Optional.empty();
    }
    if (lastFailure != null) {
      return Optional.of(
          ToolError.conflict(
              "Version "
                  + lastFailure.version()
                  + " of "
                  + application
                  + " failed. "
                  + (isWell
                      ? "The release before it is serving."
                      : "The release before it does not work either.")));
    }
    return Optional.of(
        state == State.DEPLOYING && problem == null
            ? new ToolError(
                ErrorCode.TIMEOUT,
                application
                    + " is still deploying. `selvedge app status "
                    + application
                    + " --wait 60` waits longer.")
            : ToolError.conflict(
                application
                    + (state == State.FAILED ? " has failed" : " is " + JsonShape.nameOf(state))
                    + (problem == null ? "." : ". " + problem.message())));
  }
}
