package dev.selvedge.skills.index;

import dev.selvedge.audit.Verdict;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillText;
import dev.selvedge.skills.project.Technologies;
import java.util.HexFormat;

/** How a skill appears in the index. Its source and path never do. */
public final class SkillDocuments {
  /** Marks a skill that is indexed only so that a search can say that it is withheld. */
  public static final int WITHHELD = 1;

  /** Marks a skill that only a person may start. */
  public static final int USER_ONLY = 2;

  /** The marks above this many bits are the skill's programming languages. */
  private static final int FLAG_BITS = Integer.SIZE - Technologies.MAX_LANGUAGES;

  private static final int HASH_BITS = 20;

  private SkillDocuments() {}

  /**
   * A skill's id in the index: its id in the catalog, some bits of its hash, and whether it is
   * withheld. The hash tells two skills apart should a database that was restored from a backup
   * give out an id again.
   */
  public static long key(long skillId, String textSha256, boolean withheld) {
    long hash = HexFormat.fromHexDigits(textSha256, 0, HASH_BITS / 4);
    return skillId << HASH_BITS | (hash & ~1L) | (withheld ? 1 : 0);
  }

  public static long key(Skill skill) {
    return key(skill.id(), skill.textSha256(), skill.verdict() == Verdict.WITHHELD);
  }

  static boolean isWithheld(long key) {
    return (key & 1) != 0;
  }

  public static long skillId(long key) {
    return key >>> HASH_BITS;
  }

  public static int marksOf(int languages) {
    return languages << FLAG_BITS;
  }

  public static int languagesOf(int marks) {
    return marks >>> FLAG_BITS;
  }

  public static SearchDocument of(Skill skill, SkillText text) {
    String summary = (text.description() + " " + text.whenToUse()).strip();
    String spaced = NamedTechnologies.spaced(text.name());

    int marks =
        (skill.verdict() == Verdict.WITHHELD ? WITHHELD : 0)
            | (skill.userOnly() ? USER_ONLY : 0)
            | marksOf(Technologies.shipped().languagesOfSkill(text.name(), text.description()));
    return new SearchDocument(
        key(skill),
        text.name(),
        spaced.equals(text.name()) ? summary : summary + " " + spaced,
        text.body(),
        marks,
        NamedTechnologies.of(text).label());
  }
}
