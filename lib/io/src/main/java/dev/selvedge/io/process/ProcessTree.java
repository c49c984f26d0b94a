package dev.selvedge.io.process;

import java.util.List;

/** Ends a child process together with those that it started. */
public final class ProcessTree {
  private ProcessTree() {}

  /** Asks them to end, so that they can clear up their locks and files first. */
  public static void stop(Process process) {
    process.descendants().forEach(ProcessHandle::destroy);
    process.destroy();
  }

  /** Leaves the pipes open, so that the last output can still be read. */
  public static void kill(Process process) {
    // Listed first, since the children of a dead process can no longer be found.
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
