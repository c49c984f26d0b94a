package dev.selvedge.skills.policy;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Finding;
import dev.selvedge.formats.text.Texts;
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
    @Doc("When it ends") @Nullable Instant expires,
    @Doc("Whether it is in force") @Nullable Status status) {

  /** A waiver has lapsed when no skill in the catalog has its content. */
  public enum Status {
    ACTIVE,
    EXPIRED,
    LAPSED
  }

  static List<Waiver> all(ToolsetContext context) {
    return context
        .database()
        .list(
            "SELECT w.*, CASE WHEN expires_at <= ? THEN 'expired' WHEN EXISTS (SELECT 1 FROM skill"
                + " WHERE bundle = w.bundle) THEN 'active' ELSE 'lapsed' END AS status FROM"
                + " skill_waiver w ORDER BY id",
            row ->
                new Waiver(
                    row.number("id"),
                    row.text("bundle"),
                    row.text("skill"),
                    row.text("rule"),
                    row.text("file"),
                    row.text("reason"),
                    PolicyEntry.authorIn(row, context),
                    row.instantOrNull("expires_at"),
                    row.choice("status", Status.class)),
            context.clock().instant());
  }

  boolean holdsAt(Instant now) {
    return expires == null || now.isBefore(expires);
  }

  boolean covers(Finding finding) {
    return (rule.isEmpty() || rule.equals(finding.rule()))
        && (file.isEmpty() || file.equals(finding.file()));
  }

  public String summary() {
    String scope =
        rule + (file.isEmpty() ? "" : (rule.isEmpty() ? "findings" : "") + " in " + file);
    return (scope.isEmpty() ? "" : scope + " ")
        + "waived by "
        + author
        + (expires == null
            ? ""
            : " until " + Texts.head(expires.toString(), 16).replace('T', ' ') + " UTC")
        + ": "
        + reason;
  }
}
