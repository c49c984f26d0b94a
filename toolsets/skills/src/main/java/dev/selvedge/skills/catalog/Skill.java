package dev.selvedge.skills.catalog;

import dev.selvedge.api.db.Row;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.RelativePaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of the catalog.
 *
 * @param id changes with the skill's content, and is never used again
 * @param skill unique within the source
 * @param path that of its SKILL.md within the source
 * @param commit a git commit, or {@code sha256:} and the content hash where there is none
 * @param bundle the content hash of its whole folder
 * @param textSha256 the hash of its SKILL.md alone
 * @param userOnly whether its author lets only the user start it, and never a model
 * @param claimed whether it comes from a dump, whose word for its source and commit is unchecked
 * @param plugin the name of its plugin or, where it has none, of its repository
 * @param pluginRoot the way from its folder to its plugin's, if its text needs that
 * @param missing what belongs to it and could not be stored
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
    Verdict verdict,
    boolean userOnly,
    boolean claimed,
    String plugin,
    @Nullable String pluginRoot,
    List<MissingFile> missing) {

  public static Skill from(Row row) {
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
        row.choice("verdict", Verdict.class),
        row.flag("user_only"),
        row.flag("claimed"),
        row.text("plugin"),
        row.textOrNull("plugin_root"),
        row.textOrNull("missing") == null
            ? List.of()
            : Json.read(row.text("missing"), MissingFile.All.class).missing());
  }

  public SkillRef ref() {
    return new SkillRef(source, skill);
  }

  /** The name of its SKILL.md, in the letter case that its author used. */
  public String manifestFile() {
    return RelativePaths.lastPart(path);
  }

  /** Says what a skill is pinned at, and whose word that is. */
  public static String pin(String commit, boolean claimed) {
    return "at "
        + shortCommit(commit)
        + (claimed ? " (source and commit as a dump claims them)" : "");
  }

  public static String shortCommit(String commit) {
    return Texts.head(commit, commit.indexOf(':') + 1 + 12);
  }
}
