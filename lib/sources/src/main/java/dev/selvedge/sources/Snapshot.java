package dev.selvedge.sources;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One source's files at one moment.
 *
 * @param commit the commit of the whole source, if it has one
 * @param subfolder the only folder to look for skills in, or empty
 * @param entries what lies within the subfolder
 * @param elsewhere the rest, which links and references may lead to
 * @param submodules those whose files are among the entries
 * @param skipped what the reader itself had to leave out
 * @param whole false if some of the source may be missing, so that nothing should be removed
 */
public record Snapshot(
    String source,
    @Nullable String commit,
    String subfolder,
    List<Entry> entries,
    List<Entry> elsewhere,
    List<Submodule> submodules,
    List<SkippedFile> skipped,
    boolean whole,
    Pinning pinning) {
  /** The most files that one source may list. */
  public static final int MAX_ENTRIES = 2_000_000;

  /** Says whether a file, as it was read, is that of {@link #commit}. */
  @FunctionalInterface
  public interface Pinning {
    Pinning ALWAYS = (_, _) -> true;

    boolean isCommitted(String path, byte[] bytes);
  }

  public static void checkCount(int entries, String source) {
    if (entries > MAX_ENTRIES) {
      throw ToolError.tooLarge(
          source
              + " has over "
              + Units.number(MAX_ENTRIES)
              + " files. Add the subfolder that holds its skills.");
    }
  }
}
