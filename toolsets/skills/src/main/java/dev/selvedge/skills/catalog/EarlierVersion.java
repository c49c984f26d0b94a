package dev.selvedge.skills.catalog;

import dev.selvedge.api.db.Sql;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version that a skill had before its present one. Its files stay stored. */
public record EarlierVersion(long id, String bundle, String commit, @Nullable Instant replacedAt) {
  private static final int KEPT = 10;

  /** Newest first. */
  public static List<EarlierVersion> of(Sql sql, Skill skill) {
    return sql.list(
        "SELECT * FROM skill_version WHERE source = ? AND path = ? ORDER BY id DESC",
        row ->
            new EarlierVersion(
                row.number("id"),
                row.text("bundle"),
                row.text("commit_id"),
                row.instantOrNull("replaced_at")),
        skill.source(),
        skill.path());
  }

  /** Keeps a version that is being replaced, and returns the content that is no longer kept. */
  public static List<String> add(Sql sql, Skill skill, Instant now) {
    sql.update(
        "INSERT INTO skill_version (source, path, bundle, commit_id, replaced_at) VALUES (?, ?, ?,"
            + " ?, ?)",
        skill.source(),
        skill.path(),
        skill.bundle(),
        skill.commit(),
        now);
    return keepNewest(sql, skill, KEPT);
  }

  public static List<String> removeAll(Sql sql, Skill skill) {
    return keepNewest(sql, skill, 0);
  }

  private static List<String> keepNewest(Sql sql, Skill skill, int count) {
    List<EarlierVersion> dropped = of(sql, skill).stream().skip(count).toList();
    dropped.forEach(version -> sql.update("DELETE FROM skill_version WHERE id = ?", version.id()));
    return dropped.stream().map(EarlierVersion::bundle).toList();
  }
}
