package dev.selvedge.api;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Where slow work says how far it is, and learns that it is no longer wanted. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (_, _, _) -> {};

  /**
   * Reports on a stage such as "Embedding". Cheap enough to call for every item, from any thread.
   *
   * @param total zero when it is not known
   */
  void report(String stage, long done, long total);

  /** Shows the person the last lines that a running command has printed. They are redacted. */
  default void output(String tail) {}

  default boolean isCancelled() {
    return false;
  }

  /** Waits, showing how long is left, unless the caller gives up first. */
  default void pause(String stage, Duration length) {
    long start = System.nanoTime();
    for (Duration spent = Duration.ZERO;
        spent.compareTo(length) < 0;
        spent = Duration.ofNanos(System.nanoTime() - start)) {
      checkCancelled();
      report(stage, spent.toSeconds(), length.toSeconds());
      try {
        Thread.sleep(Collections.min(List.of(length.minus(spent), Duration.ofMillis(100))));
      } catch (InterruptedException e) {
        throw ToolError.interrupted(e);
      }
    }
  }

  /** Ends the work if the caller has given up. Call it between steps that are safe to stop at. */
  default void checkCancelled() {
    if (isCancelled()) {
      throw new ToolError(ErrorCode.CANCELLED, "The call was cancelled.");
    }
  }
}
