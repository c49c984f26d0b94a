package dev.selvedge.skills.policy;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Report;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.load.SkillResolver;
import java.util.List;
import java.util.function.Supplier;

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
}
