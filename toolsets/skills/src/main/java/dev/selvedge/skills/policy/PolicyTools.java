package dev.selvedge.skills.policy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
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
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.load.SkillResolver;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's commands for the lists and the waivers. Each answers with the whole policy. */
public final class PolicyTools {
  private static final Pattern DAYS = Pattern.compile("(\\d{1,4}) ?d(?:ays?)?");
  private static final Pattern ADDRESS = Pattern.compile("://|^git@[^/]*:|^(?:~|\\.{0,2})/");

  record Listing(
      @Doc(
              "SOURCE or SOURCE@SKILL; * matches within a segment and ** across them. dump:SOURCE"
                  + " names what a dump claims")
          @Positional("PATTERN")
          @Range(min = 1, max = 400)
          String pattern,
      @Doc("Why; shown when a skill is refused") @Range(max = 500) @Nullable String reason,
      @Doc("Who decides; by default you") @Range(max = 100) @Nullable String author) {}

  record Waiving(
      @Doc("SOURCE@SKILL; the waiver holds for its present content only") @Positional("SKILL")
          String skill,
      @Doc("Why the findings are acceptable") @Range(min = 1, max = 500) String reason,
      @Doc("Waive only this rule") @Nullable String rule,
      @Doc("Waive only findings in this file") @Nullable String file,
      @Doc("When it ends: a date such as 2027-01-31 (UTC), or days such as 30d")
          @Nullable String expires,
      @Doc("Who decides; by default you") @Range(max = 100) @Nullable String author) {}

  record Revoking(
      @Doc("A pattern on either list, or a waiver's id") @Positional("ENTRY") String entry) {}

  record Output(
      @Doc("The allow and deny lists") List<PolicyEntry> entries,
      @Doc("Waivers, ended ones too") List<Waiver> waivers,
      @Doc("Skills in the catalog") long skills,
      @Doc("How many of them are now withheld") long withheld,
      @Doc("What about this change may not be as you meant") List<String> notices) {}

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
    PolicyEntry entry =
        new PolicyEntry(
            kind,
            pattern(input.pattern()),
            ControlCodes.oneLine(requireNonNullElse(input.reason(), "")),
            author(input.author(), call));
    return change(
        call,
        noticesOn(entry),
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

  /** Refuses what reads like a pattern but would cover nothing that its author has in mind. */
  private String pattern(String typed) {
    String pattern = typed.strip().replaceFirst("(?<!/)/$", "");
    if (pattern.isEmpty() || ADDRESS.matcher(pattern).find()) {
      throw ToolError.invalid(
          "A pattern is a source's name, such as owner/repo, or SOURCE@SKILL; a URL or path matches"
              + " nothing. `selvedge skills sources` lists the names.");
    }
    if (pattern.chars().noneMatch(c -> "/@*?:".indexOf(c) >= 0)
        && catalog.get().sources().stream().noneMatch(s -> s.name().equalsIgnoreCase(pattern))) {
      throw ToolError.invalid(
          ("No source is named '%1$s'. Write '*@%1$s' for a skill of that name, '%1$s/*' for an"
                  + " owner, or '%1$s@*' for a source that you will add later.")
              .formatted(pattern));
    }
    return pattern;
  }

  private List<String> noticesOn(PolicyEntry entry) {
    List<String> notices = new ArrayList<>();
    for (PolicyEntry old : PolicyEntry.all(context.database())) {
      if (old.pattern().equals(entry.pattern()) && old.kind() != entry.kind()) {
        notices.add(
            "'" + old.pattern() + "' was taken off the " + JsonShape.nameOf(old.kind()) + " list.");
      }
    }
    Map<Boolean, List<Skill>> byCovered =
        catalog.get().list(null, null, Long.MAX_VALUE, 0).stream()
            .collect(Collectors.partitioningBy(entry::covers));
    List<Skill> covered = requireNonNull(byCovered.get(true));
    List<Skill> others = requireNonNull(byCovered.get(false));
    Set<String> texts = covered.stream().map(Skill::textSha256).collect(Collectors.toSet());
    List<String> copies =
        others.stream()
            .filter(skill -> texts.contains(skill.textSha256()))
            .map(skill -> skill.ref().toString())
            .toList();
    if (entry.kind() == PolicyEntry.Kind.DENY && !copies.isEmpty()) {
      notices.add(
          "It also denies the same SKILL.md elsewhere, in "
              + Units.count(copies.size(), "skill")
              + ": "
              + Texts.shorten(String.join(", ", copies), 300));
    }
    PolicyEntry forDumps =
        new PolicyEntry(entry.kind(), PolicyEntry.DUMP + entry.pattern(), "", "");
    if (others.stream().anyMatch(forDumps::covers)) {
      notices.add(
          "A dump that claims this name is not allowed by it. To allow that too: selvedge skills"
              + " allow "
              + ShellQuoting.quote(forDumps.pattern()));
    } else if (covered.isEmpty()) {
      notices.add(
          "'"
              + entry.pattern()
              + "' matches no skill in the catalog now. If it is mistyped: selvedge skills revoke "
              + ShellQuoting.quote(entry.pattern()));
    }
    return notices;
  }

  private Output waive(Waiving input, Call call) {
    Skill skill = resolver.resolve(null, input.skill(), null, call.caller());
    Waiver waiver =
        new Waiver(
            0,
            skill.bundle(),
            skill.ref().toString(),
            requireNonNullElse(input.rule(), ""),
            requireNonNullElse(input.file(), ""),
            ControlCodes.oneLine(input.reason()),
            author(input.author(), call),
            input.expires() == null ? null : expiry(input.expires()));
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
    return change(
        call,
        List.of(),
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
        List.of(),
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

  private Output change(Call call, List<String> notices, Consumer<Sql> change) {
    context.database().change(change.andThen(VerdictUpdater::invalidate));
    reindex.accept(call.progress());
    return describe(notices);
  }

  private Output describe(List<String> notices) {
    Catalog skills = catalog.get();
    return new Output(
        PolicyEntry.all(context.database()),
        Waiver.all(context.database()),
        skills.count(null, null),
        skills.count(null, Verdict.WITHHELD),
        notices);
  }

  private String author(@Nullable String given, Call call) {
    Optional<String> user =
        call.caller().local() ? context.environment().variable("USER") : Optional.empty();
    return ControlCodes.oneLine(given != null ? given : user.orElse(call.caller().id()));
  }

  private Instant expiry(String typed) {
    String text = typed.strip().toUpperCase(Locale.ROOT);
    Instant now = context.clock().instant();
    Matcher days = DAYS.matcher(text.toLowerCase(Locale.ROOT));
    Instant expiry;
    try {
      expiry =
          days.matches()
              ? now.plus(Duration.ofDays(Long.parseLong(days.group(1))))
              : text.contains("T")
                  ? OffsetDateTime.parse(text).toInstant()
                  : LocalDate.parse(text.replace('/', '-'))
                      .plusDays(1)
                      .atStartOfDay(ZoneOffset.UTC)
                      .toInstant();
    } catch (DateTimeParseException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "'" + typed + "' is no expiry. Write a date such as 2027-01-31, or days such as 30d.",
          e);
    }
    if (!expiry.isAfter(now) || expiry.isAfter(now.plus(Duration.ofDays(36_500)))) {
      throw ToolError.invalid("The expiry '" + typed + "' must lie within the next hundred years.");
    }
    return expiry;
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
                          Texts.head(Objects.toString(waiver.expires(), "never"), 16),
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
