package dev.selvedge.skills.load;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets skills be found and loaded from a home that is read-only, or whose disk is full. */
public final class Optionally {
  private static final Logger log = LoggerFactory.getLogger(Optionally.class);

  private Optionally() {}

  /** The result of a write that the caller can do without; empty if the storage refused it. */
  public static <T> Optional<T> stored(Supplier<T> write) {
    try {
      return Optional.of(write.get());
    } catch (ToolError e) {
      if (e.code() != ErrorCode.STORAGE) {
        throw e;
      }
      log.debug("Going on without storing this", e);
      return Optional.empty();
    }
  }
}
