package dev.selvedge.skills.policy;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Keeps each skill's stored verdict equal to the policy's ruling, so that search and listings need
 * to know nothing of policy. While nothing has changed it costs one query.
 */
public final class VerdictUpdater {
  private static final String NO_POLICY = "none";
  private static final String STATE =
      "SELECT fingerprint, last_skill, valid_until, (SELECT coalesce(max(id), 0) FROM skill) AS"
          + " newest, (SELECT count(*) FROM skill_policy_entry) + (SELECT count(*) FROM"
          + " skill_waiver) AS decisions FROM skill_policy_state";

  /**
   * Work to do.
   *
   * @param after the id above which skills need a ruling
   */
  private record Due(String fingerprint, long after, long newest, Instant validUntil) {}

  private record Correction(long id, Verdict verdict) {}

  private VerdictUpdater() {}

  /** Returns the catalog once its verdicts follow the policy. */
  public static Catalog on(Catalog catalog, ToolsetContext context) {
    if (due(context).isPresent()) {
      context
          .database()
          .change(sql -> due(context).ifPresent(due -> correct(sql, due, catalog, context)));
    }
    return catalog;
  }

  /** Has every ruling made again; call it when the policy's tables change. */
  public static void invalidate(Sql sql) {
    sql.update("UPDATE skill_policy_state SET fingerprint = ''");
  }

  private static Optional<Due> due(ToolsetContext context) {
    boolean strict = context.setting(Policy.WITHHOLD_WARNINGS);
    List<String> scanners = Policy.REQUIRED_SCANNERS.in(context);
    String settings =
        Auditor.RULES_VERSION
            + " "
            + strict
            + " "
            + scanners
            + " "
            + context.setting(Policy.MAX_AGE_DAYS);
    return context
        .database()
        .first(
            STATE,
            row -> {
              boolean isEmpty = !strict && scanners.isEmpty() && row.number("decisions") == 0;
              String fingerprint = isEmpty ? NO_POLICY : settings;
              long newest = row.number("newest");
              Instant validUntil = row.instant("valid_until");
              if (!row.text("fingerprint").equals(fingerprint)
                  || (!isEmpty && !context.clock().instant().isBefore(validUntil))) {
                return Optional.of(new Due(fingerprint, 0, newest, Policy.FOREVER));
              }
              return isEmpty || newest <= row.number("last_skill")
                  ? Optional.<Due>empty()
                  : Optional.of(new Due(fingerprint, row.number("last_skill"), newest, validUntil));
            })
        .orElseThrow();
  }

  private static void correct(Sql sql, Due due, Catalog catalog, ToolsetContext context) {
    Policy policy = new Policy(context);
    List<Correction> corrections = new ArrayList<>();
    TreeSet<Instant> changes = new TreeSet<>(List.of(due.validUntil()));
    // A newly denied text may be that of any skill, however long it has been here.
    boolean deniesMore = policy.recordDenied(sql, due.after(), catalog.bundles());
    sql.forEach(
        "SELECT s.*, b.verdict AS audited FROM skill s JOIN skill_bundle b ON b.sha256 = s.bundle"
            + " WHERE s.id > ?",
        row -> {
          Skill skill = Skill.from(row);
          Policy.Ruling ruling =
              policy.judge(
                  skill,
                  row.choice("audited", Verdict.class),
                  () -> catalog.bundles().report(skill.bundle()));
          changes.add(ruling.until());
          if (ruling.verdict() != skill.verdict()) {
            corrections.add(new Correction(skill.id(), ruling.verdict()));
          }
        },
        deniesMore ? 0 : due.after());
    corrections.forEach(
        each -> sql.update("UPDATE skill SET verdict = ? WHERE id = ?", each.verdict(), each.id()));
    if (!corrections.isEmpty()) {
      sql.update("UPDATE skill_state SET generation = generation + 1");
    }
    sql.update(
        "UPDATE skill_policy_state SET fingerprint = ?, last_skill = ?, valid_until = ?",
        due.fingerprint(),
        due.newest(),
        changes.first());
  }
}
