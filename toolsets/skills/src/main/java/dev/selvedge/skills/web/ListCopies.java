package dev.selvedge.skills.web;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.audit.Verdict;
import dev.selvedge.search.index.Signal;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.project.TechStack;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Finds a skill's copies and related skills, by searching for its own description. */
public record ListCopies(
    SkillResolver resolver, Supplier<Finder> finder, Supplier<Catalog> catalog, SkillIndex index) {
  static final String NAME = "list_skill_copies";
  private static final int DEPTH = 10;
  private static final int RELATED = 6;
  private static final double MIN_COSINE = 0.4;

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
    Task task = new Task(skill.name(), List.of(skill.description()), TechStack.NONE);
    List<SkillRef> copies =
        finder
            .get()
            .find(task, Finder.Wishes.builtInOrder(DEPTH), call.progress())
            .candidates()
            .stream()
            .map(candidate -> candidate.family().map(Skill::ref).toList())
            .filter(family -> family.contains(skill.ref()))
            .flatMap(List::stream)
            .filter(other -> !other.equals(skill.ref()))
            .toList();
    List<Long> near =
        index
            .read(
                call.progress(),
                snapshot ->
                    snapshot.search(task.toQuery(Set.of(), SkillDocuments.WITHHELD)).matches())
            .stream()
            .filter(match -> match.signal(Signal.MEANING) >= MIN_COSINE)
            .map(match -> SkillDocuments.skillId(match.id()))
            .toList();
    Set<String> names = new HashSet<>(Set.of(skill.name()));
    List<SkillRef> related = new ArrayList<>();
    for (Skill other : catalog.get().byIds(near)) {
      if (related.size() < RELATED
          && other.verdict() != Verdict.WITHHELD
          && !copies.contains(other.ref())
          && names.add(other.name())) {
        related.add(other.ref());
      }
    }
    return new Output(copies, related);
  }
}
