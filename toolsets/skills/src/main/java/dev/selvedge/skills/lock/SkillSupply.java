package dev.selvedge.skills.lock;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.Untrusted;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.intake.AddSources;
import dev.selvedge.skills.intake.CatalogChanges;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where installs get skills: this machine's catalog and the sources, or a team server. Answers are
 * in the order asked.
 */
public interface SkillSupply {
  /** A skill that a name or pattern may mean. */
  record Choice(
      @Doc("Where it comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("What it does, in its author's words") @Untrusted String description,
      @Doc("The result of its audit, after policy") Verdict verdict) {
    public SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  /** What to look for in the catalog. */
  record Wanted(
      @Doc("A source's name or URL; without one, the skill's name must tell") @Range(max = 2_000)
          @Nullable String source,
      @Doc("A skill's name, or a pattern with * and ?") @Range(min = 1, max = 800) String skill) {
    public boolean isPattern() {
      return skill.contains("*") || skill.contains("?");
    }
  }

  /** What the catalog has of it. */
  record Matches(
      @Doc("The skills that match") List<Choice> skills,
      @Doc("Whether adding the source could give more") boolean mayLack,
      @Doc("The ref that the catalog follows in that source") @Nullable String ref) {}

  Matches match(Wanted wanted);

  CatalogChanges add(AddSources.Input sources);

  /** The catalog's present versions. */
  List<Supplied> listed(List<SkillRef> skills);

  /** Exactly the pinned versions. */
  List<Supplied> locked(List<Pin> pins);

  /**
   * The newest versions on the refs that the pins follow. {@code lockedAt} is when they were
   * written.
   */
  List<Supplied> latest(List<Pin> pins, Instant lockedAt);
}
