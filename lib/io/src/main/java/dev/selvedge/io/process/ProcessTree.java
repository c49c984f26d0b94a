package dev.selvedge.io.process;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** Ends a child process together with those that it started. */
public final class ProcessTree {
  private static final int GRACE_SECONDS = 3;

  private ProcessTree() {}

  /** Asks them to end, so that they can clear up their locks and files, and then kills the rest. */
  public static void stop(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroy();
    descendants.forEach(ProcessHandle::destroy);
    process.onExit().completeOnTimeout(process, GRACE_SECONDS, TimeUnit.SECONDS).join();
    kill(process);
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Leaves the pipes open, so that the last output can still be read. */
  public static void kill(Process process) {
    // Listed first, since the children of a dead process can no longer be found.
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
