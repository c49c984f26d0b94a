package dev.selvedge.skills.policy;

import dev.selvedge.api.Doc;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator's acceptance of findings in exactly one content. */
public record Waiver(
    @Doc("Names it, for revoking") long id,
    @Doc("The content hash that it is bound to") String sha256,
    @Doc("The skill that had this content") String skill,
    @Doc("The rule that it waives; empty for all") String rule,
    @Doc("The file that it is limited to; empty for all") String file,
    @Doc("Why") String reason,
    @Doc("Who decided") String author,
    @Doc("When it ends") @Nullable Instant expires) {
  static List<Waiver> all(Sql sql) {
    return sql.list(
        "SELECT * FROM skill_waiver ORDER BY id",
        row ->
            new Waiver(
                row.number("id"),
                row.text("bundle"),
                row.text("skill"),
                row.text("rule"),
                row.text("file"),
                row.text("reason"),
                row.text("author"),
                row.instantOrNull("expires_at")));
  }

  boolean holdsAt(Instant now) {
    return expires == null || now.isBefore(expires);
  }

  boolean covers(Finding finding) {
    return (rule.isEmpty() || rule.equals(finding.rule()))
        && (file.isEmpty() || file.equals(finding.file()));
  }

  public String summary() {
    return "waived by " + author + (expires == null ? "" : " until " + expires) + ": " + reason;
  }
}
