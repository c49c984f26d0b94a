package dev.selvedge.skills.web;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.project.TechStack;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Task;
import java.util.List;
import java.util.function.Supplier;

/**
 * Searches for a skill's own description. Its copies come as one candidate, and the others are
 * related.
 */
public record ListCopies(SkillResolver resolver, Supplier<Finder> finder) {
  static final String NAME = "list_skill_copies";
  private static final int DEPTH = 10;
  private static final int RELATED = 6;

  record Output(
      @Doc("The others, the likeliest original first") List<SkillRef> skills,
      @Doc("Different skills for similar tasks, the closest first") List<SkillRef> related) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, SkillRef.class, Output.class)
        .description(
            "Lists the skills that are identical or nearly identical to one, and those related to"
                + " it.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.NOT_FOR_MODELS, Trait.ANONYMOUS)
        .handler(this::list);
  }

  private Output list(SkillRef named, Call call) {
    Skill skill = resolver.resolve(named.source(), named.skill(), null, call.caller());
    List<Finder.Candidate> candidates =
        finder
            .get()
            .find(
                new Task(skill.name(), List.of(skill.description()), TechStack.NONE),
                Finder.Wishes.builtInOrder(DEPTH),
                call.progress())
            .candidates();
    return new Output(
        candidates.stream()
            .map(candidate -> candidate.family().map(Skill::ref).toList())
            .filter(family -> family.contains(skill.ref()))
            .flatMap(List::stream)
            .filter(other -> !other.equals(skill.ref()))
            .toList(),
        candidates.stream()
            .filter(
                candidate ->
                    candidate
                        .family()
                        .noneMatch(each -> each.textSha256().equals(skill.textSha256())))
            .map(candidate -> candidate.skill().ref())
            .limit(RELATED)
            .toList());
  }
}
