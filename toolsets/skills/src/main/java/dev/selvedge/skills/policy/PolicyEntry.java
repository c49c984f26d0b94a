package dev.selvedge.skills.policy;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.List;

/** One line of the allow list or the deny list. */
public record PolicyEntry(
    @Doc("Which list it is on") Kind kind,
    @Doc("SOURCE or SOURCE@SKILL, with * and **") String pattern,
    @Doc("Why") String reason,
    @Doc("Who decided") String author) {
  /** Begins a pattern for the names that dumps claim. */
  static final String DUMP = "dump:";

  /** The two lists. */
  public enum Kind {
    ALLOW,
    DENY
  }

  static List<PolicyEntry> all(ToolsetContext context) {
    return context
        .database()
        .list(
            "SELECT * FROM skill_policy_entry ORDER BY kind, pattern",
            row ->
                new PolicyEntry(
                    row.choice("kind", Kind.class),
                    row.text("pattern"),
                    row.text("reason"),
                    authorIn(row, context)));
  }

  /** Releases up to 0.2.0 stored a key's id as the author. */
  static String authorIn(Row row, ToolsetContext context) {
    String author = row.text("author");
    return author.matches("(internal:)?key_\\p{XDigit}+") ? context.nameOf(author) : author;
  }

  String denial() {
    return "the operator denies " + pattern + (reason.isEmpty() ? "" : " (" + reason + ")");
  }

  /** A dump may call itself anything, so it is allowed only by an entry that is meant for dumps. */
  boolean covers(Skill skill) {
    if (pattern.regionMatches(true, 0, DUMP, 0, DUMP.length())) {
      return skill.claimed() && matches(pattern.substring(DUMP.length()), skill.ref());
    }
    boolean isForAnySource = pattern.matches("\\*++(?:@.*)?");
    return (kind == Kind.DENY || !skill.claimed() || isForAnySource)
        && matches(pattern, skill.ref());
  }

  static boolean matches(String pattern, SkillRef skill) {
    // A lone star is what people write for "from any source".
    Glob glob = new Glob(pattern.equals("*") || pattern.startsWith("*@") ? "*" + pattern : pattern);
    // A source added by a subfolder is named owner/repo/folder, and is still that repository.
    String source = skill.source();
    while (!glob.matches(source) && !glob.matches(source + "@" + skill.skill())) {
      int last = source.lastIndexOf('/');
      if (last == source.indexOf('/')) {
        return false;
      }
      source = source.substring(0, last);
    }
    return true;
  }
}
