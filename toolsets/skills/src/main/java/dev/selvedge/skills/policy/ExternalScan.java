package dev.selvedge.skills.policy;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Report;
import dev.selvedge.formats.json.Json;
import java.time.Instant;
import java.util.List;

/** What an outside scanner made of some content. */
public record ExternalScan(
    @Doc("The scanner's name in the settings") String scanner,
    @Doc("When it ran") Instant at,
    @Doc("Its verdict and findings") @Untrusted Report report) {
  public static List<ExternalScan> of(Sql sql, String bundle) {
    return sql.list(
        "SELECT * FROM skill_outside_scan WHERE bundle = ? ORDER BY scanner",
        row ->
            new ExternalScan(
                row.text("scanner"),
                row.instant("at"),
                Json.read(row.text("findings"), Report.class)),
        bundle);
  }

  /** The catalog follows once {@link VerdictUpdater#invalidate} is called. */
  public void store(Sql sql, String bundle) {
    sql.update(
        "INSERT INTO skill_outside_scan (bundle, scanner, verdict, findings, at) VALUES (?, ?, ?,"
            + " ?, ?) ON CONFLICT (bundle, scanner) DO UPDATE SET verdict = excluded.verdict,"
            + " findings = excluded.findings, at = excluded.at",
        bundle,
        scanner,
        report.verdict(),
        Json.compact(report),
        at);
  }
}
