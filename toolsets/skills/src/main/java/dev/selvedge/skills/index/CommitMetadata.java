package dev.selvedge.skills.index;

import dev.selvedge.search.index.Snapshot;
import java.time.Instant;
import java.util.Map;

/**
 * What each commit of the index says about itself.
 *
 * @param generation the catalog's generation whose skills it holds, or -1 while it holds only some
 * @param space that of its encoder's vectors
 */
public record CommitMetadata(long generation, String space, Instant builtAt) {
  static final long PARTIAL = -1;
  static final String NO_ENCODER = "";

  public static CommitMetadata of(Snapshot snapshot) {
    Map<String, String> notes = snapshot.notes();
    return new CommitMetadata(
        Long.parseLong(notes.getOrDefault("catalog", "-1")),
        notes.getOrDefault("space", ""),
        Instant.ofEpochMilli(Long.parseLong(notes.getOrDefault("built", "0"))));
  }

  CommitMetadata at(long other) {
    return new CommitMetadata(other, space, builtAt);
  }

  Map<String, String> asMap() {
    return Map.of("catalog", "" + generation, "space", space, "built", "" + builtAt.toEpochMilli());
  }
}
