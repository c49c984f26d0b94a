package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.Release;
import dev.selvedge.io.file.ProcessLock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Deletes the code that no kept release holds. It does nothing while a deploy is taking new code.
 */
public record Cleanup(ToolsetContext context, Applications applications, Runners runners) {
  /** Says whether it was done. */
  boolean tidy(Application seen) {
    return unlessBusy(() -> applications.find(String.valueOf(seen.id())).ifPresent(this::tidyNow));
  }

  private void tidyNow(Application application) {
    List<Release> releases =
        applications.releases(application.id(), Integer.MAX_VALUE).stream()
            .filter(release -> release.code() != null)
            .toList();
    if (releases.isEmpty()) {
      return;
    }
    // Failed ones do not count, or a bad afternoon would push out all that worked.
    List<Code> kept =
        Stream.concat(
                Stream.ofNullable(application.release().code()),
                releases.stream()
                    .filter(release -> release.standing() != Release.Standing.FAILED)
                    .map(release -> requireNonNull(release.code()))
                    .distinct()
                    .limit(Math.max(1, context.setting(ReleaseFolders.KEPT))))
            .toList();
    Set<String> inUse = new HashSet<>(runners.of(application).foldersInUse(application.id()));
    Optional.ofNullable(application.release().code())
        .ifPresent(code -> inUse.addAll(code.trees().keySet()));
    ReleaseFolders folders = new ReleaseFolders(context, application.location().storage());
    folders.tidy(inUse, kept);
    if (releases.stream().anyMatch(release -> !requireNonNull(release.code()).images().isEmpty())) {
      folders.releaseImages(kept);
    }
  }

  /**
   * Deletes the code of an application that is gone, and keeps what it wrote. Call once its
   * workloads have ended.
   */
  public void forget(String storage) {
    try (ProcessLock _ =
        ProcessLock.acquire(
            ReleaseFolders.lockOf(context), "Waiting for a deploy", Progress.NONE)) {
      if (applications.all().stream()
          .noneMatch(application -> application.location().storage().equals(storage))) {
        ReleaseFolders folders = new ReleaseFolders(context, storage);
        folders.tidy(Set.of(), List.of());
        folders.releaseImages(List.of());
      }
    }
  }

  private boolean unlessBusy(Runnable work) {
    Optional<ProcessLock> lock = ProcessLock.tryAcquire(ReleaseFolders.lockOf(context));
    lock.ifPresent(
        held -> {
          try (held) {
            work.run();
          }
        });
    return lock.isPresent();
  }
}
