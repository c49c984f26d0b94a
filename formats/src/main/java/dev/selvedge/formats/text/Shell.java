package dev.selvedge.formats.text;

import java.util.regex.Pattern;

/** Writes words so that a person can paste them into a POSIX shell. */
public final class Shell {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

  private Shell() {}

  public static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
