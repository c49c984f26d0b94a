package dev.selvedge.skills.lock;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What came of asking for one version of a skill. */
public sealed interface Supplied {
  /** The version, if it was read, whether or not it may be installed. */
  default Optional<SkillVersion> read() {
    return switch (this) {
      case Available available -> Optional.of(available.version());
      case Withheld withheld -> Optional.ofNullable(withheld.version());
      case Deleted _, Failed _ -> Optional.empty();
    };
  }

  /** Why a skill that is not available cannot be had. */
  default ToolError error(SkillRef skill) {
    return switch (this) {
      case Withheld withheld -> ToolError.forbidden(withheld.reason());
      case Failed failed -> new ToolError(failed.code(), failed.reason());
      case Deleted _ -> ToolError.notFound(skill + " was deleted upstream.");
      case Available _ -> throw new IllegalStateException("It is available");
    };
  }

  /** It may be installed. {@code notice} is empty, or says how it was had. */
  record Available(SkillVersion version, String notice) implements Supplied {}

  /** Audit or policy withholds it. A team server sends no files of such a version. */
  record Withheld(@Nullable SkillVersion version, String reason) implements Supplied {}

  /** Its source was read, and no longer has it. */
  record Deleted() implements Supplied {}

  /** It could not be had. */
  record Failed(ErrorCode code, String reason) implements Supplied {
    Failed(ToolError error) {
      this(error.code(), error.getMessage());
    }
  }
}
