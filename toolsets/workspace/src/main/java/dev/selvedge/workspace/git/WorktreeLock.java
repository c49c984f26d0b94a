package dev.selvedge.workspace.git;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Progress;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** Shows other sessions, in any process, that a worktree is in use. A kill withdraws it. */
public final class WorktreeLock implements AutoCloseable {
  private final Path file;
  private final ProcessLock lock;

  private WorktreeLock(Path file) {
    this.file = file;
    this.lock = ProcessLock.acquire(file, "Waiting for the worktree", Progress.NONE);
  }

  /** Empty unless the folder lies in one of Selvedge's worktrees. */
  public static Optional<WorktreeLock> in(Path folder) {
    for (Path at = folder; at != null && at.getNameCount() > 1; at = at.getParent()) {
      if (Worktree.isOurs(at)) {
        return Optional.of(
            new WorktreeLock(at.resolveSibling(prefix(at) + UUID.randomUUID() + ".lock")));
      }
    }
    return Optional.empty();
  }

  /** Whether any session is there. The files of killed ones are cleared away. */
  static boolean anyIn(Path worktree) {
    for (String name :
        requireNonNullElse(requireNonNull(worktree.getParent()).toFile().list(), new String[0])) {
      if (name.startsWith(prefix(worktree))) {
        Optional<ProcessLock> free = ProcessLock.tryAcquire(worktree.resolveSibling(name));
        if (free.isEmpty()) {
          return true;
        }
        free.get().close();
        Folders.delete(worktree.resolveSibling(name));
      }
    }
    return false;
  }

  private static String prefix(Path worktree) {
    return "." + worktree.getFileName() + ".";
  }

  @Override
  public void close() {
    lock.close();
    Folders.delete(file);
  }
}
