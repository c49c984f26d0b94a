package dev.selvedge.skills.policy;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.ListSetting;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.source.Origin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The policy at one moment. A deny entry beats everything. Once there is an allow entry, only what
 * it covers is offered. Neither overrules the audit: only a waiver does.
 */
public final class Policy {
  public static final Setting<Boolean> WITHHOLD_WARNINGS =
      new Setting<>(
          "skills.policy.withhold_warnings",
          Boolean.class,
          false,
          "Withhold skills that the audit only warns about.");
  public static final ListSetting REQUIRED_SCANNERS =
      new ListSetting(
          "skills.policy.required_scanners",
          "Outside scanners, by name, that must all have accepted a skill.");
  public static final Setting<Integer> MAX_AGE_DAYS =
      new Setting<>(
          "skills.policy.max_age_days",
          Integer.class,
          0,
          "Days after which a required scanner's verdict no longer counts; 0 for never.");

  /**
   * What the policy makes of one skill.
   *
   * @param objections why the policy itself withholds it, apart from any finding
   * @param until when the ruling may change by time alone
   */
  public record Ruling(Verdict verdict, List<String> objections, Instant until) {}

  static final Instant FOREVER = Instant.ofEpochMilli(Long.MAX_VALUE);

  private final Database database;
  private final Instant now;
  private final List<PolicyEntry> entries;
  private final Map<String, List<Waiver>> waivers;
  private final boolean withholdsWarnings;
  private final List<String> requiredScanners;
  private final int maxAgeDays;

  /** Known once the whole catalog is being judged, to save a query for each skill. */
  private @Nullable Set<String> deniedTexts;

  public Policy(ToolsetContext context) {
    database = context.database();
    now = context.clock().instant();
    entries = PolicyEntry.all(context);
    waivers =
        Waiver.all(context).stream()
            .filter(waiver -> waiver.holdsAt(now))
            .collect(Collectors.groupingBy(Waiver::sha256));
    withholdsWarnings = context.setting(WITHHOLD_WARNINGS);
    requiredScanners = REQUIRED_SCANNERS.in(context);
    maxAgeDays = context.setting(MAX_AGE_DAYS);
  }

  public Optional<Waiver> waiverOf(String bundle, Finding finding) {
    return waivers.getOrDefault(bundle, List.of()).stream()
        .filter(waiver -> waiver.covers(finding))
        .findFirst();
  }

  /** The verdict of the findings that no waiver covers. */
  public Verdict afterWaivers(String bundle, Report report) {
    return Report.of(
            report.findings().stream()
                .filter(finding -> waiverOf(bundle, finding).isEmpty())
                .toList())
        .verdict();
  }

  /** Null where the audit alone decides. */
  @Nullable Standing standing(Skill skill, Supplier<Report> audited) {
    List<Waiver> own = waivers.getOrDefault(skill.bundle(), List.of());
    if (own.isEmpty() && skill.verdict() != Verdict.WITHHELD) {
      return null;
    }
    Report report = audited.get();
    List<String> objections = judge(skill, report).objections();
    return own.isEmpty() && objections.isEmpty()
        ? null
        : new Standing(report.verdict(), objections, own.stream().map(Waiver::summary).toList());
  }

  public Ruling judge(Skill skill, Report report) {
    return judge(skill, report.verdict(), () -> report);
  }

  /** The report is asked for only where a waiver makes it matter. */
  Ruling judge(Skill skill, Verdict audited, Supplier<Report> report) {
    String bundle = skill.bundle();
    List<Waiver> own = waivers.getOrDefault(bundle, List.of());
    Verdict verdict = own.isEmpty() ? audited : afterWaivers(bundle, report.get());
    List<Instant> changes = new ArrayList<>(List.of(FOREVER));
    own.forEach(waiver -> changes.add(requireNonNullElse(waiver.expires(), FOREVER)));
    List<String> objections = new ArrayList<>();
    entries.stream()
        .filter(entry -> entry.kind() == PolicyEntry.Kind.DENY && entry.covers(skill))
        .forEach(entry -> objections.add(entry.denial()));
    if (verdict == Verdict.WARN && withholdsWarnings) {
      objections.add("its audit warns, and " + WITHHOLD_WARNINGS.key() + " is on");
    }
    if (!skill.source().equals(Origin.BUILT_IN.name())) {
      List<PolicyEntry> allowed =
          entries.stream().filter(entry -> entry.kind() == PolicyEntry.Kind.ALLOW).toList();
      if (!allowed.isEmpty() && allowed.stream().noneMatch(entry -> entry.covers(skill))) {
        objections.add(
            "it is not on the operator's allow list"
                + (skill.claimed()
                    ? ", where skills from a dump are written " + PolicyEntry.DUMP + skill.source()
                    : ""));
      }
      if (objections.isEmpty()) {
        // To deny a whole collection is not to deny the originals that the operator has allowed.
        objections.addAll(
            objectionsToText(
                skill.textSha256(), entry -> allowed.isEmpty() || entry.pattern().contains("@")));
      }
      consultScanners(bundle, objections, changes);
    }
    return new Ruling(
        objections.isEmpty() ? verdict : Verdict.WITHHELD, objections, Collections.min(changes));
  }

  /** Why a SKILL.md is denied under any name, by those of the entries that {@code count}. */
  List<String> objectionsToText(String sha256, Predicate<PolicyEntry> count) {
    List<PolicyEntry> denials =
        entries.stream()
            .filter(entry -> entry.kind() == PolicyEntry.Kind.DENY)
            .filter(count)
            .toList();
    List<String> objections = new ArrayList<>();
    if (!denials.isEmpty() && (deniedTexts == null || deniedTexts.contains(sha256))) {
      database.forEach(
          "SELECT pattern, skill FROM skill_denied_text WHERE text_sha256 = ? ORDER BY pattern",
          row ->
              denials.stream()
                  .filter(entry -> entry.pattern().equals(row.text("pattern")))
                  .forEach(
                      entry ->
                          objections.add(
                              "it is a copy of " + row.text("skill") + ", and " + entry.denial())),
          sha256);
    }
    return objections;
  }

  /**
   * Notes the SKILL.md of each skill above an id that a deny entry covers, and says whether any was
   * new.
   */
  boolean recordDenied(Sql sql, long after, SkillFileStore files) {
    sql.update(
        "DELETE FROM skill_denied_text WHERE pattern NOT IN (SELECT pattern FROM skill_policy_entry"
            + " WHERE kind = ?)",
        PolicyEntry.Kind.DENY);
    List<PolicyEntry> denials =
        entries.stream().filter(entry -> entry.kind() == PolicyEntry.Kind.DENY).toList();
    List<Skill> skills =
        denials.isEmpty()
            ? List.of()
            : new Catalog(database)
                .matching(
                    after,
                    (skill, claimed) ->
                        denials.stream().anyMatch(entry -> entry.covers(skill, claimed)));
    int added = 0;
    for (PolicyEntry entry : denials) {
      for (Skill skill : skills) {
        if (entry.covers(skill) && recordDenied(sql, entry, skill, skill.textSha256())) {
          added++;
          files.verifiedContent(skill.textSha256()).stream()
              .flatMap(Policy::waysToSave)
              .forEach(text -> recordDenied(sql, entry, skill, Sha256.of(text)));
        }
      }
    }
    deniedTexts =
        Set.copyOf(
            sql.list("SELECT text_sha256 FROM skill_denied_text", row -> row.text("text_sha256")));
    return added > 0;
  }

  private static boolean recordDenied(Sql sql, PolicyEntry entry, Skill skill, String sha256) {
    return sql.update(
            "INSERT INTO skill_denied_text (pattern, text_sha256, skill) VALUES (?, ?, ?) ON"
                + " CONFLICT DO NOTHING",
            entry.pattern(),
            sha256,
            skill.ref().toString())
        > 0;
  }

  /** Git and editors change line ends, the last line's end and the byte order mark unasked. */
  private static Stream<String> waysToSave(byte[] bytes) {
    String text = Texts.decode(bytes);
    return Stream.of(text, text.stripTrailing(), text.stripTrailing() + "\n")
        .flatMap(each -> Stream.of(each, each.replace("\n", "\r\n")))
        .flatMap(each -> Stream.of(each, "\ufeff" + each))
        .distinct();
  }

  public boolean isCurrent(ExternalScan scan) {
    return now.isBefore(expiry(scan));
  }

  private void consultScanners(String bundle, List<String> objections, List<Instant> changes) {
    List<ExternalScan> scans =
        requiredScanners.isEmpty() ? List.of() : ExternalScan.of(database, bundle);
    for (String scanner : requiredScanners) {
      Optional<ExternalScan> scan =
          scans.stream().filter(each -> each.scanner().equals(scanner)).findFirst();
      if (scan.isEmpty() || !isCurrent(scan.get())) {
        objections.add(
            "the required scanner "
                + scanner
                + " has no current verdict on it (`selvedge skills rescan` gets one)");
      } else {
        changes.add(expiry(scan.get()));
        if (afterWaivers(bundle, scan.get().report()) == Verdict.WITHHELD) {
          objections.add("the required scanner " + scanner + " objects to it");
        }
      }
    }
  }

  private Instant expiry(ExternalScan scan) {
    return maxAgeDays <= 0 ? FOREVER : scan.at().plus(Duration.ofDays(maxAgeDays));
  }
}
