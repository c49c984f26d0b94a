package dev.selvedge.apps.tools;

import dev.selvedge.api.ToolError;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.ReleaseStatus;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a change between running in place and running a snapshot, where that would leave data
 * behind.
 */
final class DataGuard {
  private DataGuard() {}

  static void check(Application application, AppConfig next, @Nullable Code code) {
    if (next.runsOn() != AppConfig.RunsOn.LOCAL) {
      return;
    }
    String name = application.config().name();
    Code present = application.release().code();
    if (present == null
        && application.config().image() == null
        && Code.isSnapshot(code)
        && (application.wantedCopies() > 0
            || Stream.ofNullable(application.observed())
                .flatMap(seen -> seen.copies().stream())
                .anyMatch(ReleaseStatus.Copy::running))) {
      throw ToolError.conflict(
          name
              + " runs in its own folder, and what it writes there after a snapshot would be left"
              + " behind. Run `selvedge app stop "
              + name
              + "`, repeat this, and then run `selvedge app redeploy "
              + name
              + "`.");
    }
    if (Code.isSnapshot(present) && code == null && next.source() == null) {
      throw ToolError.conflict(
          name
              + " would run in its own folder, without what it has written since it left that. To"
              + " keep its snapshots, give it `source: .`. Or copy its data back from where"
              + " `selvedge app volumes` says, and give it `source: {in_place: true}`.");
    }
  }
}
