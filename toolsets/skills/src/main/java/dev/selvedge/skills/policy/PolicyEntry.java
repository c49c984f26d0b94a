package dev.selvedge.skills.policy;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.List;
import java.util.regex.Pattern;

/** One line of the allow list or the deny list. */
public record PolicyEntry(
    @Doc("Which list it is on") Kind kind,
    @Doc("SOURCE or SOURCE@SKILL, with * and **") String pattern,
    @Doc("Why") String reason,
    @Doc("Who decided") String author) {
  /** Begins a pattern for the names that dumps claim. */
  static final String DUMP = "dump:";

  private static final Pattern ANY_SOURCE = Pattern.compile("\\*++(?:@.*)?");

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
  boolean covers(SkillRef skill, boolean claimed) {
    if (pattern.regionMatches(true, 0, DUMP, 0, DUMP.length())) {
      return claimed && matches(pattern.substring(DUMP.length()), skill);
    }
    return (kind == Kind.DENY || !claimed || ANY_SOURCE.matcher(pattern).matches())
        && matches(pattern, skill);
  }

  boolean covers(Skill skill) {
    return covers(skill.ref(), skill.claimed());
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
