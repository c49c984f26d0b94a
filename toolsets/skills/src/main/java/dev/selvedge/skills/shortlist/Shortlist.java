package dev.selvedge.skills.shortlist;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.intake.UserOnlyFlagReader;
import dev.selvedge.skills.learning.Preferences;
import dev.selvedge.skills.learning.StarTools;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.local.LocalSkill;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.sources.manifest.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses what one caller is offered, from what the catalog's search found. */
public final class Shortlist {
  /** The source under which installed skills are offered. */
  public static final String INSTALLED = "installed";

  private static final int MAX_INSTALLED = 3;
  private static final int INSTALLED_MEASURED = 8;
  private static final int DEPTH_FOR_PREFERENCES = 15;

  /**
   * What is installed is already trusted and costs no load, so it wins anything this near a tie.
   */
  private static final double TIE = 0.05;

  /** A starred skill fits if it has this share of the best one's fit, or of its closeness. */
  private static final double SHARE_OF_FIT = 0.1;

  private static final double SHARE_OF_CLOSENESS = 0.75;

  /** The same share for one that the search itself ranked too low to offer. */
  private static final double SHARE_FROM_AFAR = 0.9;

  /** Searches the catalog to a depth, and judges some favourites besides. */
  @FunctionalInterface
  public interface Search {
    Finder.Answer run(int depth, Set<Long> favourites);
  }

  /** One place on the list. */
  public sealed interface Pick {}

  /** A catalog skill. */
  public record Listed(Finder.Candidate candidate, boolean starred) implements Pick {}

  /** An installed skill. */
  public record Local(InstalledSkillSummary summary, double closeness) implements Pick {}

  /** The list, with the search that it was drawn from. */
  public record Result(List<Pick> picks, Finder.Answer answer) {
    /** What may be stored of it: nothing about installed skills. */
    public List<SkillRef> offered() {
      return picks.stream()
          .filter(Listed.class::isInstance)
          .map(pick -> ((Listed) pick).candidate().skill().ref())
          .toList();
    }
  }

  /** An installed skill that its audit does not withhold. */
  public record Own(InstalledSkillSummary summary, Path manifest, Verdict verdict) {}

  private final ToolsetContext context;

  public Shortlist(ToolsetContext context) {
    this.context = context;
  }

  public LoadInstructions loadPolicy() {
    return context.setting(LoadInstructions.SETTING);
  }

  /** This machine's skills that are worth ranking for a task; none without the user's consent. */
  public List<Own> installedFor(String task, Caller caller) {
    Map<InstalledSkillSummary, InstalledSkills.Installed> skills = new LinkedHashMap<>();
    InstalledSkills.rankable(context)
        .forEach(
            skill ->
                skills.put(InstalledSkillSummary.of(skill.name(), skill.description()), skill));
    List<Own> own = new ArrayList<>();
    for (InstalledSkillSummary summary :
        InstalledSkillSummary.nearest(List.copyOf(skills.keySet()), task, INSTALLED_MEASURED)) {
      Path manifest = requireNonNull(skills.get(summary)).manifest();
      audit(manifest, caller).ifPresent(verdict -> own.add(new Own(summary, manifest, verdict)));
    }
    return own;
  }

  /** Runs {@code search} to the depth that the caller's preferences need, and applies them. */
  public Result choose(
      Caller caller,
      String query,
      String task,
      List<InstalledSkillSummary> installed,
      int size,
      Search search) {
    Preferences preferences = Preferences.of(context.database(), caller, query);
    Finder.Answer answer =
        search.run(
            preferences.isEmpty() ? size : DEPTH_FOR_PREFERENCES,
            preferences.starred().isEmpty()
                ? Set.of()
                : StarTools.keysInIndex(context.database(), caller));
    TaskSimilarity closeness = new TaskSimilarity(task);
    List<Pick> starred = new ArrayList<>();
    List<Listed> others = new ArrayList<>();
    for (Finder.Candidate candidate :
        preferences.nudge(answer.candidates(), each -> each.skill().ref())) {
      Optional<Finder.Candidate> star =
          asStarred(candidate, preferences.starred())
              .filter(_ -> fits(candidate, answer.candidates().getFirst(), closeness));
      if (star.isPresent()) {
        starred.add(new Listed(star.get(), true));
      } else if (others.size() < size) {
        others.add(new Listed(candidate, false));
      }
    }
    for (Finder.Candidate favourite : answer.favourites()) {
      asStarred(favourite, preferences.starred())
          .filter(
              star -> isAsClose(star, answer.candidates().getFirst(), SHARE_FROM_AFAR, closeness))
          .ifPresent(star -> starred.add(new Listed(star, true)));
    }
    return new Result(
        Stream.concat(starred.stream(), merge(others, installed, task, closeness).stream())
            .limit(size)
            .toList(),
        answer);
  }

  /** The candidate under the name of whichever of its copies is starred. */
  private static Optional<Finder.Candidate> asStarred(
      Finder.Candidate candidate, Set<SkillRef> stars) {
    List<Skill> family = candidate.family().toList();
    return family.stream()
        .filter(skill -> stars.contains(skill.ref()))
        .findFirst()
        .map(
            star ->
                new Finder.Candidate(
                    star,
                    family.stream().filter(skill -> !skill.equals(star)).toList(),
                    candidate.fit(),
                    candidate.explanation()));
  }

  private static boolean fits(
      Finder.Candidate candidate, Finder.Candidate best, TaskSimilarity closeness) {
    return candidate.fit() >= SHARE_OF_FIT * best.fit()
        || isAsClose(candidate, best, SHARE_OF_CLOSENESS, closeness);
  }

  private static boolean isAsClose(
      Finder.Candidate candidate, Finder.Candidate best, double share, TaskSimilarity closeness) {
    return closeness.to(summary(candidate))
        >= Math.max(TaskSimilarity.FITS, share * closeness.to(summary(best)));
  }

  /** Each side keeps its own order; an installed skill goes above the first one that it equals. */
  private static List<Pick> merge(
      List<Listed> listed,
      List<InstalledSkillSummary> installed,
      String task,
      TaskSimilarity closeness) {
    List<Local> waiting =
        InstalledSkillSummary.nearest(installed, task, INSTALLED_MEASURED).stream()
            .map(skill -> new Local(skill, closeness.to(skill)))
            .filter(local -> local.closeness() >= TaskSimilarity.FITS)
            .sorted(Comparator.comparingDouble(local -> -local.closeness()))
            .limit(MAX_INSTALLED)
            .collect(Collectors.toCollection(ArrayList::new));
    List<Pick> merged = new ArrayList<>();
    for (Listed next : listed) {
      while (!waiting.isEmpty()
          && waiting.getFirst().closeness() + TIE >= closeness.to(summary(next.candidate()))) {
        merged.add(waiting.removeFirst());
      }
      InstalledSkillSummary own = summary(next.candidate());
      // The catalog's copy of what is installed would only take up a place.
      if (merged.stream()
          .noneMatch(pick -> pick instanceof Local local && local.summary().equals(own))) {
        merged.add(next);
      }
    }
    merged.addAll(waiting);
    return merged;
  }

  private static InstalledSkillSummary summary(Finder.Candidate candidate) {
    return InstalledSkillSummary.of(candidate.skill().name(), candidate.skill().description());
  }

  /** Empty if the caller may not be offered it. */
  private static Optional<Verdict> audit(Path manifest, Caller caller) {
    try {
      LocalSkill skill = LocalSkill.read(manifest);
      return caller.isModel()
              && skill
                  .manifest()
                  .filter(
                      file ->
                          UserOnlyFlagReader.isSetIn(
                              Manifest.read(file.bytes(), ""), skill.bundle()))
                  .isPresent()
          ? Optional.empty()
          : Optional.of(skill.bundle().audit().verdict()).filter(it -> it != Verdict.WITHHELD);
    } catch (ToolError _) {
      return Optional.of(
          Verdict.WARN); // Too large or unreadable, which a scan also reports as a warning.
    }
  }
}
