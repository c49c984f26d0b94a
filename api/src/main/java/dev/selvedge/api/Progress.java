package dev.selvedge.api;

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

  default boolean isCancelled() {
    return false;
  }

  /** Ends the work if the caller has given up. Call it between steps that are safe to stop at. */
  default void checkCancelled() {
    if (isCancelled()) {
      throw new ToolError(ErrorCode.CANCELLED, "The call was cancelled.");
    }
  }
}
