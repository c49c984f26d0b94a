package dev.selvedge.cli.terminal;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** What a person typed before a question was shown, which must not answer it. */
final class TypeAhead {
  private static final int TCIFLUSH = System.getProperty("os.name").startsWith("Mac") ? 1 : 0;

  private TypeAhead() {}

  /** Empties this process's terminal input, and says whether it held a whole line. */
  @SuppressWarnings("restricted")
  static boolean discard() {
    try {
      boolean found = System.in.readNBytes(System.in.available()).length > 0;
      // Java cannot see a line that has not been entered yet.
      Linker linker = Linker.nativeLinker();
      int _ =
          (int)
              linker
                  .downcallHandle(
                      linker.defaultLookup().findOrThrow("tcflush"),
                      FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT))
                  .invokeExact(0, TCIFLUSH);
      return found;
    } catch (IOException e) {
      throw ToolError.io("read the terminal", e);
    } catch (Throwable e) {
      throw new IllegalStateException("tcflush could not be called", e);
    }
  }
}
