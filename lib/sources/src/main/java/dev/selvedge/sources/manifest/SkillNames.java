package dev.selvedge.sources.manifest;

import dev.selvedge.formats.text.Texts;
import java.util.Locale;
import java.util.regex.Pattern;

/** The specification's rule for a skill's name. */
public final class SkillNames {
  private static final int MAX_LENGTH = 64;
  private static final Pattern VALID =
      Pattern.compile("[\\p{Ll}\\p{Lo}\\p{Nd}]++(?:-[\\p{Ll}\\p{Lo}\\p{Nd}]++)*+");

  private SkillNames() {}

  public static boolean isValid(String name) {
    return name.length() <= MAX_LENGTH && VALID.matcher(name).matches();
  }

  /** The nearest valid name, which is safe as the name of a folder. */
  public static String nearest(String name) {
    String hyphenated = name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{Ll}\\p{Lo}\\p{Nd}]+", "-");
    String valid = Texts.head(hyphenated, MAX_LENGTH).replaceAll("^-|-$", "");
    return valid.isEmpty() ? "skill" : valid;
  }
}
