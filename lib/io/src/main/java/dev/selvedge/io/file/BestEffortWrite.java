package dev.selvedge.io.file;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.util.Optional;
import java.util.function.Supplier;

/** Lets a question be answered from a home that is read-only, or whose disk is full. */
public final class BestEffortWrite {
  private BestEffortWrite() {}

  /** Makes a write that the caller can do without, and says whether the storage took it. */
  public static boolean attempt(Runnable write) {
    return result(
            () -> {
              write.run();
              return true;
            })
        .isPresent();
  }

  /** The result of such a write; empty if the storage refused it. */
  public static <T> Optional<T> result(Supplier<T> write) {
    try {
      return Optional.of(write.get());
    } catch (ToolError e) {
      if (e.code() != ErrorCode.STORAGE) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
