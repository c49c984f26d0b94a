package dev.selvedge.skills.index;

import dev.selvedge.search.text.Entry;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillText;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** How a skill appears in the index. Its source and path never do. */
public final class Entries {
  /** Marks a skill whose instructions lead on to references, scripts or templates of its own. */
  public static final int HAS_RESOURCES = 1;

  /** Marks a skill with a section on when it does not apply. */
  public static final int STATES_LIMITS = 2;

  private static final int HASH_BITS = 20;
  private static final List<String> RESOURCE_FOLDERS =
      List.of("references/", "reference/", "scripts/", "assets/", "templates/");
  private static final Pattern LIMITS =
      Pattern.compile("(?i)when not|not use|out of scope|boundar");

  private Entries() {}

  /**
   * A skill's id in the index: its id in the catalog, and some bits of its hash. Those tell two
   * skills apart should a database that was restored from a backup give out an id again.
   */
  public static long key(long skillId, String textSha256) {
    return skillId << HASH_BITS | HexFormat.fromHexDigits(textSha256, 0, HASH_BITS / 4);
  }

  public static long key(Skill skill) {
    return key(skill.id(), skill.textSha256());
  }

  public static long skillId(long key) {
    return key >>> HASH_BITS;
  }

  public static Entry of(SkillText text) {
    return new Entry(
        key(text.id(), text.textSha256()),
        text.name(),
        (text.description() + " " + text.whenToUse()).strip(),
        text.body(),
        marks(text.body()));
  }

  private static int marks(String body) {
    boolean resources = RESOURCE_FOLDERS.stream().anyMatch(body::contains);
    boolean limits =
        body.lines().anyMatch(line -> line.startsWith("#") && LIMITS.matcher(line).find());
    return (resources ? HAS_RESOURCES : 0) | (limits ? STATES_LIMITS : 0);
  }
}
