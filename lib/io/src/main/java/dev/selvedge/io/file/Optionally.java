package dev.selvedge.io.file;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;

/** Lets a question be answered from a home that is read-only, or whose disk is full. */
public final class Optionally {
  private Optionally() {}

  /** Makes a write that the caller can do without, and says whether the storage took it. */
  public static boolean store(Runnable write) {
    try {
      write.run();
      return true;
    } catch (ToolError e) {
      if (e.code() != ErrorCode.STORAGE) {
        throw e;
      }
      return false;
    }
  }
}
