package dev.selvedge.skills.policy;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Report;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.load.SkillResolver;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the policy as it stands at each call. */
public record PolicyGate(ToolsetContext context, Supplier<Catalog> catalog)
    implements SkillResolver.Gate {
  @Override
  public List<String> objections(Skill skill) {
    Report report = catalog.get().bundles().report(skill.bundle());
    return new Policy(context).judge(skill, report).objections();
  }

  @Override
  public List<String> objectionsToText(String sha256) {
    return new Policy(context).objectionsToText(sha256, _ -> true);
  }

  @Override
  public Function<Skill, @Nullable Standing> standings() {
    Lazy<Policy> policy = new Lazy<>(() -> new Policy(context));
    return skill ->
        policy.get().standing(skill, () -> catalog.get().bundles().report(skill.bundle()));
  }
}
