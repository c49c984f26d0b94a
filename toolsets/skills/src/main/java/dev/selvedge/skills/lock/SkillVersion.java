package dev.selvedge.skills.lock;

import dev.selvedge.audit.Report;
import dev.selvedge.skills.catalog.SkillFiles;

/** One version of a skill, with its files and their audit. */
public record SkillVersion(VersionInfo info, SkillFiles files, Report report) {
  SkillVersion with(VersionInfo other) {
    return new SkillVersion(other, files, report);
  }
}
