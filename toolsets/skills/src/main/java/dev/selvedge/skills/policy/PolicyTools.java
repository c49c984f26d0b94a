package dev.selvedge.skills.policy;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.time.ExpiryParser;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.load.SkillResolver;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's commands for the lists and the waivers. Each answers with the whole policy. */
public final class PolicyTools {
  private static final Pattern DATE = Pattern.compile("\\d{4}[-/]\\d\\d[-/]\\d\\d");

  record Listing(
      @Doc(
              "SOURCE or SOURCE@SKILL; * matches within a segment and ** across them. dump:SOURCE"
                  + " names what a dump claims")
          @Positional("PATTERN")
          @Range(min = 1, max = 400)
          String pattern,
      @Doc("Why; shown when a skill is refused") @Range(max = 500) @Nullable String reason,
      @Doc("Who decides; by default you") @Range(max = 100) @Nullable String author,
      @Doc("Only say what this would withhold and release") boolean dryRun) {}

  record Waiving(
      @Doc("SOURCE@SKILL; the waiver holds for its present content only") @Positional("SKILL")
          String skill,
      @Doc("Why the findings are acceptable") @Range(min = 1, max = 500) String reason,
      @Doc("Waive only this rule") @Nullable String rule,
      @Doc("Waive only findings in this file") @Nullable String file,
      @Doc("When it ends: a date such as 2027-01-31 (UTC), or a length such as 30d or 6mo")
          @Nullable String expires,
      @Doc("Who decides; by default you") @Range(max = 100) @Nullable String author,
      @Doc("The content hash that was reviewed; other content is not waived")
          @Nullable String sha256,
      @Doc("Only say what this would withhold and release") boolean dryRun) {}

  record Revoking(
      @Doc("A pattern on either list, or a waiver's id") @Positional("ENTRY") String entry,
      @Doc("Only say what this would withhold and release") boolean dryRun) {}

  record Output(
      @Doc("The allow and deny lists") List<PolicyEntry> entries,
      @Doc("Waivers, ended ones too") List<Waiver> waivers,
      @Doc("Skills in the catalog") long skills,
      @Doc("How many of them are now withheld") long withheld,
      @Doc("What about this change may not be as you meant") List<String> notices) {}

  private record Proposal(String question, List<String> notices, boolean risky, boolean dryRun) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final Consumer<Progress> reindex;

  public PolicyTools(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      SkillResolver resolver,
      Consumer<Progress> reindex) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
    this.reindex = reindex;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
                "show_skill_policy",
                Tool.NoInput.class,
                "skills policy",
                "Show the allow and deny lists and the waivers.",
                "skills policy")
            .effect(Effect.READ)
            .handler((_, _) -> describe(List.of())),
        declare(
                "allow_skills",
                Listing.class,
                "skills allow",
                "Offer only skills on the allow list, and put a pattern on it.",
                "skills allow 'acme/*'")
            .handler((input, call) -> list(PolicyEntry.Kind.ALLOW, input, call)),
        declare(
                "deny_skills",
                Listing.class,
                "skills deny",
                "Never offer or load skills that match a pattern.",
                "skills deny '*@crypto-*' --reason 'not our business'")
            .handler((input, call) -> list(PolicyEntry.Kind.DENY, input, call)),
        declare(
                "waive_findings",
                Waiving.class,
                "skills waive",
                "Accept a skill's findings, for its present content.",
                "skills waive acme/skills@deploy --reason 'our own installer' --expires 90d")
            .handler(this::waive),
        declare(
                "revoke_skill_policy",
                Revoking.class,
                "skills revoke",
                "Take back an allow or deny pattern, or a waiver.",
                "skills revoke 'acme/*'",
                "skills revoke 3")
            .handler(this::revoke));
  }

  private static <I> Tool.Builder<I, Output> declare(
      String name, Class<I> input, String command, String summary, String... examples) {
    return Tool.named(name, input, Output.class)
        .description(summary)
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS)
        .command(command, summary, examples)
        .view(PolicyTools::view);
  }

  private Output list(PolicyEntry.Kind kind, Listing input, Call call) {
    call.describeEvent(input);
    PatternCheck check = new PatternCheck(context, catalog);
    PolicyEntry entry =
        new PolicyEntry(
            kind,
            check.pattern(input.pattern()),
            ControlCodes.oneLine(requireNonNullElse(input.reason(), "")),
            author(input.author(), call));
    boolean changesSides =
        PolicyEntry.all(context).stream()
            .anyMatch(old -> old.pattern().equals(entry.pattern()) && old.kind() != kind);
    return change(
        call,
        new Proposal(
            (kind == PolicyEntry.Kind.ALLOW ? "Allow " : "Deny ") + entry.pattern() + "?",
            check.noticesOn(entry),
            changesSides,
            input.dryRun()),
        sql ->
            sql.update(
                "INSERT INTO skill_policy_entry (pattern, kind, reason, author, at) VALUES (?, ?,"
                    + " ?, ?, ?) ON CONFLICT (pattern) DO UPDATE SET kind = excluded.kind, reason ="
                    + " excluded.reason, author = excluded.author, at = excluded.at",
                entry.pattern(),
                entry.kind(),
                entry.reason(),
                entry.author(),
                context.clock().instant()));
  }

  private Output waive(Waiving input, Call call) {
    Skill skill = resolver.resolve(null, input.skill(), null, call.caller());
    if (input.sha256() != null && !input.sha256().strip().equalsIgnoreCase(skill.bundle())) {
      throw ToolError.conflict(
          skill.ref()
              + " has changed since you reviewed it, so nothing was waived. Review it again.");
    }
    Waiver waiver =
        new Waiver(
            0,
            skill.bundle(),
            skill.ref().toString(),
            requireNonNullElse(input.rule(), ""),
            requireNonNullElse(input.file(), ""),
            ControlCodes.oneLine(input.reason()),
            author(input.author(), call),
            input.expires() == null ? null : expiry(input.expires()),
            Waiver.Status.ACTIVE);
    List<Finding> findings =
        new ArrayList<>(catalog.get().bundles().report(skill.bundle()).findings());
    ExternalScan.of(context.database(), skill.bundle())
        .forEach(scan -> findings.addAll(scan.report().findings()));
    if (findings.stream().noneMatch(waiver::covers)) {
      throw ToolError.invalid(
          skill.ref()
              + " has no such finding to waive. `selvedge skills scan "
              + ShellQuoting.quote(skill.ref().toString())
              + "` lists its findings.");
    }
    call.describeEvent(waiver);
    List<String> notices =
        new Policy(context)
            .judge(skill, Report.of(List.of())).objections().stream()
                .filter(why -> !why.startsWith("the required scanner"))
                .map(why -> "It stays withheld, because " + why + ".")
                .toList();
    return change(
        call,
        new Proposal(
            "Waive "
                + Units.count(findings.stream().filter(waiver::covers).count(), "finding")
                + " of "
                + skill.ref()
                + "?",
            notices,
            false,
            input.dryRun()),
        sql ->
            sql.update(
                "INSERT INTO skill_waiver (bundle, skill, rule, file, reason, author, at,"
                    + " expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                waiver.sha256(),
                waiver.skill(),
                waiver.rule(),
                waiver.file(),
                waiver.reason(),
                waiver.author(),
                context.clock().instant(),
                waiver.expires()));
  }

  private Output revoke(Revoking input, Call call) {
    call.describeEvent(input);
    String entry = input.entry().strip();
    return change(
        call,
        new Proposal(
            "Revoke " + (entry.matches("\\d+") ? "the waiver " : "") + entry + "?",
            List.of(),
            false,
            input.dryRun()),
        sql -> {
          if (sql.update("DELETE FROM skill_policy_entry WHERE lower(pattern) = lower(?)", entry)
                  == 0
              && (!entry.matches("\\d{1,15}")
                  || sql.update("DELETE FROM skill_waiver WHERE id = ?", Long.parseLong(entry))
                      == 0)) {
            throw ToolError.notFound(
                "The policy has no pattern or waiver '"
                    + entry
                    + "'. `selvedge skills policy` lists them.");
          }
        });
  }

  /** A person on a page is always asked first, and at a terminal before a risky change. */
  private Output change(Call call, Proposal proposal, Consumer<Sql> change) {
    if (proposal.dryRun()
        || ((proposal.risky() || call.caller().isBrowsing()) && call.person().canBeAsked())) {
      List<String> preview = new ArrayList<>(proposal.notices());
      preview.addAll(PolicyEffect.of(change, catalog.get(), context).lines());
      if (proposal.dryRun()) {
        preview.add("This was a dry run, and nothing was changed.");
        return describe(preview);
      }
      if (call.person().confirm(String.join("\n", preview) + "\n" + proposal.question())
          != UserPrompter.Answer.YES) {
        throw new ToolError(ErrorCode.CANCELLED, "The policy was not changed.");
      }
    }
    context.database().change(change.andThen(VerdictUpdater::invalidate));
    reindex.accept(call.progress());
    return describe(proposal.notices());
  }

  private Output describe(List<String> notices) {
    Catalog skills = catalog.get();
    return new Output(
        PolicyEntry.all(context),
        Waiver.all(context),
        skills.count(null, null),
        skills.count(null, Verdict.WITHHELD),
        notices);
  }

  private String author(@Nullable String given, Call call) {
    Optional<String> user =
        call.caller().local() ? context.environment().variable("USER") : Optional.empty();
    return ControlCodes.oneLine(
        given != null
            ? given
            : user.orElse(
                call.caller().id().equals(Caller.OWNER) ? Caller.OWNER : call.caller().name()));
  }

  /** A waiver holds through the whole of its last day. */
  private Instant expiry(String typed) {
    Instant now = context.clock().instant();
    return DATE.matcher(typed.strip()).matches()
        ? ExpiryParser.parse(typed.strip().replace('/', '-'), now.minus(Duration.ofDays(1)))
            .plus(Duration.ofDays(1))
        : ExpiryParser.parse(typed, now);
  }

  private static View view(Output policy) {
    View view = new View();
    if (!policy.entries().isEmpty()) {
      view.table(
              List.of("LIST", "PATTERN", "BY", "REASON"),
              policy.entries(),
              entry ->
                  Stream.of(
                          JsonShape.nameOf(entry.kind()),
                          entry.pattern(),
                          entry.author(),
                          entry.reason())
                      .map(Tone.PLAIN::of)
                      .toList())
          .blank();
    }
    if (!policy.waivers().isEmpty()) {
      view.table(
              List.of("WAIVER", "SKILL", "CONTENT", "RULE", "ENDS", "BY", "REASON"),
              policy.waivers(),
              waiver ->
                  Stream.of(
                          String.valueOf(waiver.id()),
                          waiver.skill(),
                          Texts.head(waiver.sha256(), 12),
                          ((waiver.rule().isEmpty() ? "all" : waiver.rule()) + " " + waiver.file())
                              .strip(),
                          waiver.status() == Waiver.Status.LAPSED
                              ? "lapsed"
                              : waiver.status() == Waiver.Status.EXPIRED
                                  ? "expired"
                                  : Texts.head(Objects.toString(waiver.expires(), "never"), 16),
                          waiver.author(),
                          waiver.reason())
                      .map(Tone.PLAIN::of)
                      .toList())
          .blank();
    }
    policy.notices().forEach(notice -> view.line(Tone.WARNING.of(notice)));
    return view.line(
        Units.number(policy.withheld())
            + " of "
            + Units.count(policy.skills(), "skill")
            + " withheld, by audit or policy.");
  }
}
