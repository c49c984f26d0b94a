package dev.selvedge.skills.change;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.EarlierVersion;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists the versions that a skill has had in this catalog, and shows what one of them changed. */
public record ListVersions(
    ToolsetContext context,
    Supplier<Catalog> catalog,
    SkillResolver resolver,
    SkillResolver.Gate gate) {
  public static final String NAME = "list_skill_versions";

  record Input(
      @Doc("SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 800) String skill,
      @Doc("Also show what the version with this number changed") @Nullable Long version) {}

  /** One version. */
  public record Version(
      @Doc("Names it; the present version is 0") long version,
      @Doc("The last commit at which it was read") String commit,
      @Doc("Its content hash") String sha256,
      @Doc("When it replaced the one before, if that is known") @Nullable Instant since,
      @Doc("The result of its audit alone") Verdict audit) {}

  record Output(
      @Doc("Newest first") List<Version> versions,
      @Doc("What the chosen version changed") DiffSkill.@Nullable Output changes) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Lists a skill's present version and up to ten earlier ones, and shows what one of them"
                + " changed.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.NOT_FOR_MODELS, Trait.ANONYMOUS)
        .handler(this::list);
  }

  private Output list(Input input, Call call) {
    Skill skill = resolver.resolve(null, input.skill(), null, call.caller());
    List<EarlierVersion> all =
        new ArrayList<>(List.of(new EarlierVersion(0, skill.bundle(), skill.commit(), null)));
    all.addAll(EarlierVersion.of(context.database(), skill));
    List<Version> versions = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      EarlierVersion each = all.get(i);
      versions.add(
          new Version(
              each.id(),
              each.commit(),
              each.bundle(),
              i + 1 < all.size() ? all.get(i + 1).replacedAt() : null,
              catalog.get().bundles().report(each.bundle()).verdict()));
    }
    if (input.version() == null) {
      return new Output(versions, null);
    }
    int at = versions.stream().map(Version::version).toList().indexOf(input.version());
    if (at < 0 || at + 1 == versions.size()) {
      throw ToolError.notFound(
          "That version of " + skill.ref() + " is not kept, or none before it is.");
    }
    return new Output(
        versions,
        DiffSkill.between(
            side(skill, versions.get(at + 1), call), side(skill, versions.get(at), call)));
  }

  /** A diff shows a version's text, so a reader gets none that they could not have loaded. */
  private DiffSkill.Side side(Skill skill, Version version, Call call) {
    SkillFiles files = catalog.get().bundles().load(version.sha256());
    if (!call.caller().role().includes(Role.OPERATOR)
        && (skill.verdict() == Verdict.WITHHELD
            || (version.audit() == Verdict.WITHHELD && !version.sha256().equals(skill.bundle()))
            || files.files().stream()
                .anyMatch(
                    file ->
                        Manifest.isFileName(RelativePaths.lastPart(file.path()))
                            && !gate.objectionsToText(file.sha256()).isEmpty()))) {
      throw ToolError.forbidden(
          "One of the two versions is withheld, so only an operator or an admin may see this"
              + " change.");
    }
    return new DiffSkill.Side(skill.ref().toString(), version.commit(), files);
  }
}
