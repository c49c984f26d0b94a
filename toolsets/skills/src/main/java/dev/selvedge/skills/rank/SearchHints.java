package dev.selvedge.skills.rank;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.discover.SourceTopicIndex;
import dev.selvedge.skills.load.SkillResolver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a search says beside its candidates: what it could not offer, and what to do about it. */
public final class SearchHints {
  static final String ADD_MORE =
      "Only the built-in skills are in the catalog. `selvedge skills add starter` adds a dozen"
          + " reputable repositories.";

  private static final String UNREADABLE =
      "The task is not in English, so it could not be read. Search again in English, or with"
          + " English keywords.";

  private static final Duration STALE = Duration.ofDays(30);
  private static final Duration BETWEEN_CHECKS = Duration.ofHours(1);
  private static final int MAX_REASON = 160;

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver.Gate gate;
  private volatile Instant lastCheck = Instant.MIN;

  public SearchHints(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver.Gate gate) {
    this.context = context;
    this.catalog = catalog;
    this.gate = gate;
  }

  /** Null if there is nothing to say. */
  @Nullable String about(Task task, Finder.Answer answer, Caller caller) {
    Catalog skills = catalog.get();
    List<String> hints = new ArrayList<>();
    if (answer.gap() == Finder.Gap.UNREADABLE) {
      hints.add(UNREADABLE);
    }
    if (!skills.offersAddedSkills()) {
      hints.add(
          skills.hasOnlyBuiltIns()
              ? ADD_MORE
              : "Only the built-in skills were searched: the other sources are empty or withheld."
                  + " `selvedge skills sources` counts their skills, and `selvedge skills show"
                  + " SOURCE@SKILL` says why one is withheld.");
    }
    if (answer.gap() == Finder.Gap.NO_SKILL && !hints.contains(ADD_MORE)) {
      hints.add(elsewhere(task, skills));
    }
    if (caller.local() && !caller.isBrowsing()) {
      staleness(skills).ifPresent(hints::add);
    }
    return hints.isEmpty() ? null : String.join(" ", hints);
  }

  private static String elsewhere(Task task, Catalog skills) {
    return SourceTopicIndex.shipped()
        .sourcesFor(task.text(), name -> skills.source(name).isEmpty())
        .stream()
        .findFirst()
        .map(
            lead ->
                "The catalog lacks this subject. %s has %s named after \"%s\"; the user can add it with `selvedge skills add %s`."
                    .formatted(
                        lead.source(),
                        Units.count(lead.skills(), "skill"),
                        lead.subject(),
                        lead.source()))
        .orElse(
            "The catalog lacks this subject. The user can look for a source with `selvedge skills"
                + " discover TEXT`.");
  }

  /** Said once for each spell without a sync, across all processes on the home. */
  private Optional<String> staleness(Catalog skills) {
    Instant now = context.clock().instant();
    if (Elapsed.isUnder(BETWEEN_CHECKS, lastCheck, now)) {
      return Optional.empty();
    }
    lastCheck = now;
    return skills
        .oldestSync()
        .filter(synced -> synced.plus(STALE).isBefore(now) && isFirstNotice(synced))
        .map(
            synced ->
                "The catalog has not been synced for %d days; `selvedge skills sync` updates it."
                    .formatted(Duration.between(synced, now).toDays()));
  }

  private boolean isFirstNotice(Instant synced) {
    Path marker = context.folder().resolve("stale-notice");
    try {
      if (Files.exists(marker) && Files.readString(marker).equals(synced.toString())) {
        return false;
      }
      Files.writeString(marker, synced.toString());
      return true;
    } catch (IOException _) {
      return false; // A home that cannot be written cannot be synced either.
    }
  }

  /** Names the rules that withhold a skill, and none of its text or files, which may be hostile. */
  FindSkill.Withheld withheld(Skill skill) {
    List<String> objections = gate.objections(skill);
    String reason =
        objections.isEmpty()
            ? catalog.get().bundles().report(skill.bundle()).findings().stream()
                .filter(finding -> Report.of(List.of(finding)).verdict() == Verdict.WITHHELD)
                .map(Finding::rule)
                .distinct()
                .limit(3)
                .collect(joining(", ", "its audit found ", ""))
            : String.join("; ", objections);
    return new FindSkill.Withheld(skill.source(), skill.skill(), Texts.shorten(reason, MAX_REASON));
  }

  Function<Skill, @Nullable Standing> standings() {
    return gate.standings();
  }
}
