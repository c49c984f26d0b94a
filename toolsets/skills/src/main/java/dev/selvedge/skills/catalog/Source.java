package dev.selvedge.skills.catalog;

import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Json;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.sources.SkippedFile;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source as the catalog knows it.
 *
 * @param sealedAddress its whole address, encrypted, where the origin hides some of it
 * @param error why the last attempt to read it failed, if it did
 */
public record Source(
    String name,
    Origin origin,
    @Nullable String commit,
    @Nullable String fingerprint,
    List<SkippedFile> skipped,
    Instant syncedAt,
    @Nullable String sealedAddress,
    @Nullable String error) {
  /** The stored form of {@link #skipped}. */
  public record Omissions(List<SkippedFile> skipped) {}

  static Source from(Row row) {
    return new Source(
        row.text("name"),
        Json.read(row.text("origin"), Origin.class),
        row.textOrNull("commit_id"),
        row.textOrNull("fingerprint"),
        Json.read(row.text("skipped"), Omissions.class).skipped(),
        row.instant("synced_at"),
        row.textOrNull("sealed_address"),
        row.textOrNull("error"));
  }

  public boolean isBuiltIn() {
    return origin.kind() == Origin.Kind.BUILTIN;
  }
}
