package dev.selvedge.skills.catalog;

import dev.selvedge.api.db.Row;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.sources.RelativePaths;

/**
 * One row of the catalog.
 *
 * @param id changes with the skill's content, and is never used again
 * @param skill unique within the source
 * @param path that of its SKILL.md within the source
 * @param commit a git commit, or {@code sha256:} and the content hash where there is none
 * @param bundle the content hash of its whole folder
 * @param textSha256 the hash of its SKILL.md alone
 */
public record Skill(
    long id,
    String source,
    String skill,
    String name,
    String description,
    String path,
    String commit,
    String url,
    String bundle,
    String textSha256,
    Verdict verdict) {
  static Skill from(Row row) {
    return new Skill(
        row.number("id"),
        row.text("source"),
        row.text("skill"),
        row.text("name"),
        row.text("description"),
        row.text("path"),
        row.text("commit_id"),
        row.text("url"),
        row.text("bundle"),
        row.text("text_sha256"),
        row.choice("verdict", Verdict.class));
  }

  public SkillRef ref() {
    return new SkillRef(source, skill);
  }

  /** The name of its SKILL.md, in the letter case that its author used. */
  public String manifestFile() {
    return RelativePaths.lastPart(path);
  }

  public static String shortCommit(String commit) {
    return Texts.head(commit, commit.indexOf(':') + 1 + 12);
  }
}
