package dev.selvedge.skills.lock;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.policy.Glob;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.SkillNames;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the catalog's skills that a name or a pattern given to an install means. */
public record CatalogMatcher(
    ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
  static final String NAME = "match_skills";

  public Tool<?, ?> tool() {
    return Tool.named(NAME, SkillSupply.Wanted.class, SkillSupply.Matches.class)
        .description("Lists the skills that a name, or a pattern within one source, means.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.NOT_FOR_MODELS, Tool.Trait.ANONYMOUS)
        .handler((wanted, call) -> match(wanted, call.caller()));
  }

  SkillSupply.Matches match(SkillSupply.Wanted wanted, Caller caller) {
    if (wanted.source() == null) {
      if (catalog.get().source(wanted.skill()).isPresent()
          && catalog.get().named(wanted.skill(), null).isEmpty()) {
        return match(new SkillSupply.Wanted(wanted.skill(), "*"), caller);
      }
      return new SkillSupply.Matches(
          List.of(choice(resolver.resolve(null, wanted.skill(), null, caller))), false, null);
    }
    Optional<Source> source = source(wanted.source());
    if (source.isEmpty()) {
      return new SkillSupply.Matches(List.of(), true, null);
    }
    String name = source.get().name();
    Glob glob = new Glob(wanted.skill());
    List<Skill> all = catalog.get().list(name, null, Long.MAX_VALUE, 0);
    List<Skill> found = all.stream().filter(skill -> glob.matches(skill.skill())).toList();
    if (found.isEmpty() && !wanted.isPattern()) {
      String nearest = SkillNames.nearest(wanted.skill());
      found =
          all.stream()
              .filter(
                  skill ->
                      Stream.of(
                              skill.name(),
                              RelativePaths.lastPart(RelativePaths.parent(skill.path())))
                          .map(SkillNames::nearest)
                          .anyMatch(nearest::equals))
              .limit(1)
              .toList();
    }
    Origin origin = source.get().origin();
    boolean readable = SourceAddress.of(origin).isPresent();
    if (found.isEmpty() && !readable && !wanted.isPattern()) {
      found = List.of(resolver.resolve(name, wanted.skill(), null, caller));
    }
    return new SkillSupply.Matches(
        found.stream().map(CatalogMatcher::choice).toList(),
        readable && (found.isEmpty() || (wanted.isPattern() && origin.only() != null)),
        origin.ref());
  }

  private Optional<Source> source(String typed) {
    List<Source> all = catalog.get().sources();
    return catalog
        .get()
        .source(typed)
        .or(() -> all.stream().filter(source -> source.name().equalsIgnoreCase(typed)).findFirst())
        .or(
            () ->
                GitAddress.parse(Addresses.withoutCredentials(typed), SourceParser.github(context))
                    .flatMap(
                        git ->
                            all.stream()
                                .filter(
                                    source ->
                                        source
                                            .name()
                                            .equalsIgnoreCase(
                                                git.name(SourceParser.github(context))))
                                .filter(
                                    source ->
                                        !git.url().startsWith("file:")
                                            || git.url().equals(source.origin().location()))
                                .filter(
                                    source ->
                                        git.ref() == null
                                            || git.ref().equals(source.origin().ref()))
                                .findFirst()));
  }

  private static SkillSupply.Choice choice(Skill skill) {
    return new SkillSupply.Choice(
        skill.source(), skill.skill(), Texts.shorten(skill.description(), 200), skill.verdict());
  }
}
