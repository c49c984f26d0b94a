package dev.selvedge.skills.catalog;

import dev.selvedge.api.Doc;

/** Names a skill across its versions. */
public record SkillRef(
    @Doc("Where the skill comes from") String source,
    @Doc("Its name within that source") String skill) {
  @Override
  public String toString() {
    return source + "@" + skill;
  }
}
