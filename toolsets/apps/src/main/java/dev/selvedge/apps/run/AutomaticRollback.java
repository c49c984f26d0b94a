package dev.selvedge.apps.run;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.config.ImpactClassifier;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.Release;
import java.util.List;
import java.util.Optional;

/** Goes back from a release that never worked to the last one that did. */
record AutomaticRollback(Applications applications) {
  private static final int HISTORY_SEARCHED = 200;

  /**
   * Call within the transaction that marks the release as failed. Says whether it made a new one.
   */
  boolean from(Application failed) {
    Optional<Application> now =
        applications
            .find(String.valueOf(failed.id()))
            .filter(
                found ->
                    found.release().version() == failed.release().version()
                        && found.release().story().kind() != Release.Kind.AUTOMATIC_ROLLBACK);
    Optional<Release> good =
        applications.releases(failed.id(), HISTORY_SEARCHED).stream()
            .filter(release -> release.standing() == Release.Standing.HEALTHY)
            .findFirst();
    if (now.isEmpty() || good.isEmpty()) {
      return false;
    }
    // Its data has been copied from its own folder, and going back there would part the two.
    if (Code.isSnapshot(failed.release().code())
        && good.get().code() == null
        && failed.config().runsOn() == AppConfig.RunsOn.LOCAL) {
      return false;
    }
    AppConfig broken = applications.reveal(failed.id(), failed.release());
    AppConfig restored = applications.reveal(failed.id(), good.get()).keeping(broken, true);
    List<AppConfigChange> changes =
        Code.withChange(
            ImpactClassifier.between(broken, restored, List.of()),
            failed.release().code(),
            good.get().code());
    // Starting the very same thing again would be no rollback, unless the old copies are still
    // there to keep.
    if (changes.isEmpty() && !stillRuns(now.get())) {
      return false;
    }
    try {
      applications.advance(
          now.get(),
          restored,
          good.get().code(),
          // A stack's ports move to loopback only with new containers.
          restored.compose() != null
                  && restored.whoMayEnter().isOpen() != good.get().config().whoMayEnter().isOpen()
              ? failed.release().version() + 1
              : good.get().launch(),
          Release.Kind.AUTOMATIC_ROLLBACK,
          "supervisor",
          changes);
      return true;
    } catch (ToolError e) {
      // Another application has since taken its old name or a hostname.
      if (e.code() == ErrorCode.CONFLICT) {
        return false;
      }
      throw e;
    }
  }

  private static boolean stillRuns(Application application) {
    return application.current().stream()
        .flatMap(status -> status.copies().stream())
        .anyMatch(copy -> !copy.current() && copy.running());
  }
}
