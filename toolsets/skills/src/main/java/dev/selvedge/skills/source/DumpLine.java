package dev.selvedge.skills.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file of one source, as a line of a dump.
 *
 * @param text the file, if it is UTF-8
 * @param base64 the file, if it is not
 * @param missing on the line of a SKILL.md, the paths in the source that the skill lacks
 * @param format the version of this layout; absent means 1
 */
public record DumpLine(
    String source,
    @Nullable String commit,
    String path,
    @Nullable String text,
    @Nullable String base64,
    @Nullable Boolean executable,
    @Nullable List<String> missing,
    @Nullable Integer format) {
  public static final int FORMAT = 1;

  /** The most characters in a line: room for the largest file, in base64. */
  public static final int MAX_LENGTH = 180 << 20;

  byte[] bytes() {
    if (format != null && format > FORMAT) {
      throw ToolError.invalid("The line was written by a newer Selvedge. Upgrade this one.");
    }
    if (text != null) {
      return text.getBytes(UTF_8);
    }
    if (base64 == null) {
      throw ToolError.invalid("'text' is required.");
    }

    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw new ToolError(ErrorCode.VALIDATION, "'base64' is not valid base64.", e);
    }
  }
}
