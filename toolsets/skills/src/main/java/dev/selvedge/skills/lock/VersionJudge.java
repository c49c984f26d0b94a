package dev.selvedge.skills.lock;

import static java.util.stream.Collectors.joining;

import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.policy.Policy;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds versions that the catalog has no row for to the same audit and policy as its own. */
record VersionJudge(Policy policy, SkillResolver resolver) {
  /**
   * {@code checked} is false where only a lock vouches for the source, so no allow entry covers it.
   */
  Supplied judge(SkillVersion version, boolean checked) {
    Skill skill = version.info().toSkill(0, version.report().verdict(), !checked);
    Optional<String> refusal = refusal(skill, version.report());
    if (refusal.isPresent()) {
      return new Supplied.Withheld(version, refusal.get());
    }
    SkillResolver.Contents served =
        resolver.contents(
            skill, version.files().files().stream().map(SkillFiles.File::stored).toList());
    Set<String> paths = served.files().stream().map(StoredFile::path).collect(Collectors.toSet());
    return new Supplied.Available(
        new SkillVersion(
            version.info().lacking(served.missing()),
            new SkillFiles(
                version.files().files().stream()
                    .filter(file -> paths.contains(file.path()))
                    .toList()),
            version.report()),
        "");
  }

  Optional<String> refusal(Skill skill, Report report) {
    Policy.Ruling ruling = policy.judge(skill, report);
    if (ruling.verdict() != Verdict.WITHHELD) {
      return Optional.empty();
    }
    return Optional.of(
        skill.ref()
            + " is withheld at "
            + Skill.shortCommit(skill.commit())
            + ", because "
            + (ruling.objections().isEmpty()
                ? "its audit found: "
                    + report.findings().stream()
                        .filter(finding -> policy.waiverOf(skill.bundle(), finding).isEmpty())
                        .limit(3)
                        .map(VerdictText::summary)
                        .collect(joining("; "))
                : String.join("; ", ruling.objections()))
            + ".");
  }
}
