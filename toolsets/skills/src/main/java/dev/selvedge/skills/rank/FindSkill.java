package dev.selvedge.skills.rank;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.load.SearchLog;
import dev.selvedge.skills.load.UseSkill;
import dev.selvedge.skills.lock.ProjectLocks;
import dev.selvedge.skills.lock.VersionInfo;
import dev.selvedge.skills.project.Projects;
import dev.selvedge.skills.project.TechStack;
import dev.selvedge.skills.shortlist.InstalledSkillSummary;
import dev.selvedge.skills.shortlist.LoadInstructions;
import dev.selvedge.skills.shortlist.Shortlist;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the skills that fit a task. */
public final class FindSkill {
  public static final int MAX_QUERY = 200_000;
  static final int MAX_CANDIDATES = 5;

  private static final int MAX_DESCRIPTION = 1_024;

  public record Input(
      @Doc("The task in full: a phrase, a sentence or several pages")
          @Positional(value = "TEXT", words = true)
          @Range(max = MAX_QUERY)
          String query,
      @Doc("A few English words that a skill for this task would be named with") @Range(max = 64)
          List<String> keywords,
      @Doc("Say why each candidate stands where it does") boolean explain,
      @Doc("Leave out: a team server's client fills it with the skills installed there")
          @Range(max = InstalledSkillSummary.MAX_SENT)
          List<InstalledSkillSummary> installed,
      @Doc("Leave out: it is read from the project's manifests") @Range(max = TechStack.MAX_NAMES)
          List<String> stack) {
    /** The query with its keywords. */
    String task() {
      return (query + " " + String.join(" ", keywords)).strip();
    }
  }

  public record Copy(
      @Doc("Where the copy comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("The path of its SKILL.md") String path) {}

  public record Candidate(
      @Doc("Where the skill comes from; pass it to use_skill") String source,
      @Doc("Its name within that source; pass it to use_skill") String skill,
      @Doc("The path of its SKILL.md within the source") String path,
      @Doc("What it does, in its author's words") @Untrusted String description,
      @Doc("The commit that it is pinned at") String commit,
      @Doc("Where it can be read") String url,
      @Doc("The chance, from 0 to 1, that it is the skill for the task") double fit,
      @Doc("The result of its audit, after waivers") Verdict verdict,
      @Doc("Its audit, policy and waivers, where the verdict is not the audit's alone")
          @Nullable Standing standing,
      @Doc("Identical and near-identical skills") List<Copy> copies,
      @Doc("Why it stands here, if that was asked") @Nullable Explanation explanation,
      @Doc("Whether the caller has starred it") boolean starred,
      @Doc("Whether its source and commit are only what a dump claims") boolean claimed) {
    boolean isInstalled() {
      return source.equals(Shortlist.INSTALLED) && commit.isEmpty();
    }
  }

  public record Withheld(
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("Why audit or policy withholds it") @Untrusted String reason) {
    public String sentence() {
      return "The best match, %s@%s, is withheld, because %s.".formatted(source, skill, reason);
    }
  }

  public record Output(
      @Doc("Names this search; pass it to use_skill") String requestId,
      @Doc("At most five, the best first; empty when nothing fits") List<Candidate> candidates,
      @Doc("Whether a part of the search was missing or failed") boolean degraded,
      @Doc("What was missing or failed") List<String> notices,
      @Doc("What the catalog lacks or could not read, and what to do about it")
          @Nullable String hint,
      @Doc("The best match, if it is withheld") @Nullable Withheld withheld,
      @Doc("The project's languages and libraries, if an explanation was asked for")
          List<String> stack,
      @Doc("What decided whether to offer anything, if an explanation was asked for")
          Ranker.@Nullable Chances chances,
      @Doc("How the result hands over to loading") LoadInstructions loadPolicy,
      @Doc("The best candidate, loaded, if the policy is inline")
          UseSkill.@Nullable Output loaded) {}

  private final SearchHints hints;
  private final Projects projects;
  private final Supplier<Finder> finder;
  private final SearchLog searches;
  private final Shortlist shortlist;
  private final UseSkill use;
  private final ProjectLocks locks;

  public FindSkill(
      SearchHints hints,
      Projects projects,
      Supplier<Finder> finder,
      SearchLog searches,
      Shortlist shortlist,
      UseSkill use,
      ProjectLocks locks) {
    this.locks = locks;
    this.shortlist = shortlist;
    this.use = use;
    this.hints = hints;
    this.projects = projects;
    this.finder = finder;
    this.searches = searches;
  }

  public Tool<Input, Output> tool() {
    return Tool.named("find_skill", Input.class, Output.class)
        .kind(Tool.Kind.SEARCH)
        .description(
            "Searches the catalog for Agent Skills: expert instructions for a kind of work. Call it"
                + " before specialist work, with the whole task as the query; add English keywords"
                + " if it is in another language. It runs locally in milliseconds and returns at"
                + " most five candidates, or none when nothing fits. Load the one that fits with"
                + " use_skill; choosing none is valid. Not for small talk, simple facts or trivial"
                + " edits.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.ALWAYS_LOADED, Tool.Trait.IDEMPOTENT, Tool.Trait.ANONYMOUS)
        .command(
            "skills find",
            "Find the skills that fit a task.",
            "skills find \"write a good agent skill\"",
            "skills find --explain \"review a pull request\"",
            "skills find - < task.md")
        .onFailure("Carry on with the task without a skill.")
        .budget(UseSkill.BUDGET + Tool.DEFAULT_BUDGET / 4)
        .relay(this::relay)
        .text(SearchResultText::text)
        .view(SearchResultText::view)
        .handler(this::find);
  }

  public Output find(Input input, Call call) {
    List<String> keywords =
        input.keywords().stream()
            .filter(keyword -> !keyword.isBlank())
            .map(keyword -> Texts.head(keyword, 1_000))
            .toList();
    if (input.query().isBlank() && keywords.isEmpty()) {
      throw ToolError.invalid("The query is empty. Describe the task in a few words or more.");
    }
    String query = input.query().isBlank() ? String.join(" ", keywords) : input.query();
    Task task = new Task(query, keywords, stack(input, call));
    List<Shortlist.Own> own =
        call.caller().local() ? shortlist.installedFor(input.task(), call.caller()) : List.of();
    ProjectLocks.InSearch locked = locks.inSearch(call);
    Shortlist.Result chosen =
        shortlist.choose(
            call.caller(),
            query,
            input.task(),
            call.caller().local()
                ? own.stream().map(Shortlist.Own::summary).toList()
                : input.installed(),
            MAX_CANDIDATES,
            (depth, favourites) ->
                finder
                    .get()
                    .find(
                        task,
                        new Finder.Wishes(
                            depth,
                            favourites,
                            call.caller().isModel(),
                            () -> call.spend(Reranker.ALLOWANCE)),
                        locked.unlisted(),
                        call.progress()));
    Finder.Answer answer = chosen.answer();
    // The search page and the agent's browser ask as one types, and half a sentence is no task.
    if (!call.caller().isBrowsing()) {
      searches.record(call, query, chosen.offered());
    }
    Function<Skill, @Nullable Standing> standings = hints.standings();
    List<Candidate> candidates =
        chosen.picks().stream()
            .map(pick -> located(locked(candidate(pick, input.explain(), standings), locked), own))
            .toList();
    return new Output(
        call.requestId(),
        candidates,
        !answer.notices().isEmpty() || !locked.notices().isEmpty(),
        Stream.concat(answer.notices().stream(), locked.notices().stream()).toList(),
        hints.about(task, answer, call.caller()),
        answer.withheld() == null ? null : hints.withheld(answer.withheld()),
        input.explain() ? task.stack().names() : List.of(),
        input.explain()
            ? new Ranker.Chances(
                rounded(answer.chances().need()), rounded(answer.chances().cover()))
            : null,
        shortlist.loadPolicy(),
        inlined(candidates, call));
  }

  private TechStack stack(Input input, Call call) {
    return input.stack().isEmpty() ? projects.stackOf(call) : TechStack.named(input.stack());
  }

  /**
   * A team server is sent the stack's names, and those of installed skills with short descriptions;
   * where the skills lie is filled in here.
   */
  private Output relay(Input input, Call call, TeamServer server) {
    List<Shortlist.Own> own = shortlist.installedFor(input.task(), call.caller());
    Input sent =
        new Input(
            input.query(),
            input.keywords(),
            input.explain(),
            own.stream().map(Shortlist.Own::summary).toList(),
            stack(input, call).names());
    Output found = server.call("find_skill", sent, Output.class, call);
    ProjectLocks.InSearch locked = locks.inSearch(call);
    UseSkill.Output loaded = found.loaded();
    return new Output(
        found.requestId(),
        found.candidates().stream()
            .map(candidate -> located(locked(candidate, locked), own))
            .toList(),
        found.degraded() || !locked.notices().isEmpty(),
        Stream.concat(found.notices().stream(), locked.notices().stream()).toList(),
        found.hint(),
        found.withheld(),
        found.stack(),
        found.chances(),
        found.loadPolicy(),
        loaded == null
            ? null
            : use.relay(
                new UseSkill.Input(loaded.source(), loaded.skill(), found.requestId()),
                call,
                server,
                () -> loaded));
  }

  private UseSkill.@Nullable Output inlined(List<Candidate> candidates, Call call) {
    if (shortlist.loadPolicy() != LoadInstructions.INLINE
        || !call.caller().isModel()
        || candidates.isEmpty()) {
      return null;
    }
    Candidate best = candidates.getFirst();
    return best.isInstalled() || Standing.auditOf(best.verdict(), best.standing()) != Verdict.PASS
        ? null
        : use.use(new UseSkill.Input(best.source(), best.skill(), call.requestId()), call);
  }

  private static Candidate candidate(
      Shortlist.Pick pick, boolean explain, Function<Skill, @Nullable Standing> standings) {
    return switch (pick) {
      case Shortlist.Listed listed ->
          candidate(listed.candidate(), explain, listed.starred(), standings);
      // Its files have not been seen here, so it cannot be said to pass.
      case Shortlist.Local local ->
          new Candidate(
              Shortlist.INSTALLED,
              ControlCodes.oneLine(local.summary().name()),
              "",
              local.summary().description(),
              "",
              "",
              rounded(local.closeness()),
              Verdict.WARN,
              null,
              List.of(),
              null,
              false,
              false);
    };
  }

  /** The candidate as the project's lock has it. */
  private static Candidate locked(Candidate found, ProjectLocks.InSearch locks) {
    VersionInfo version = locks.versions().get(new SkillRef(found.source(), found.skill()));
    return version == null
        ? found
        : new Candidate(
            found.source(),
            found.skill(),
            version.path(),
            Texts.shorten(version.description(), MAX_DESCRIPTION),
            version.commit(),
            version.url(),
            found.fit(),
            found.verdict(),
            found.standing(),
            found.copies(),
            found.explanation(),
            found.starred(),
            found.claimed());
  }

  private static Candidate located(Candidate candidate, List<Shortlist.Own> own) {
    return own.stream()
        .filter(
            skill -> candidate.isInstalled() && skill.summary().name().equals(candidate.skill()))
        .findFirst()
        .map(
            skill ->
                new Candidate(
                    candidate.source(),
                    candidate.skill(),
                    skill.manifest().toString(),
                    candidate.description(),
                    "",
                    skill.manifest().toUri().toString(),
                    candidate.fit(),
                    skill.verdict(),
                    null,
                    List.of(),
                    null,
                    false,
                    false))
        .orElse(candidate);
  }

  private static Candidate candidate(
      Finder.Candidate found,
      boolean explain,
      boolean starred,
      Function<Skill, @Nullable Standing> standings) {
    Skill skill = found.skill();
    return new Candidate(
        skill.source(),
        skill.skill(),
        skill.path(),
        Texts.shorten(skill.description(), MAX_DESCRIPTION),
        skill.commit(),
        skill.url(),
        rounded(found.fit()),
        skill.verdict(),
        standings.apply(skill),
        found.copies().stream()
            .map(copy -> new Copy(copy.source(), copy.skill(), copy.path()))
            .toList(),
        explain ? found.explanation().get() : null,
        starred,
        skill.claimed());
  }

  private static double rounded(double chance) {
    return Math.round(chance * 1000) / 1000.0;
  }
}
