package dev.selvedge.skills.policy;

/**
 * A pattern in which {@code *} and {@code ?} stay within a path segment and {@code **} crosses
 * them. It ignores letter case, and never backtracks.
 */
public record Glob(String pattern) {
  public boolean matches(String text) {
    // reached[i]: the pattern so far can match the first i characters.
    boolean[] reached = new boolean[text.length() + 1];
    reached[0] = true;
    for (int at = 0; at < pattern.length(); at++) {
      char wanted = Character.toLowerCase(pattern.charAt(at));
      boolean any = false;
      if (wanted == '*') {
        boolean crosses = pattern.startsWith("**", at);
        for (int i = 1; i < reached.length; i++) {
          reached[i] |= reached[i - 1] && (crosses || text.charAt(i - 1) != '/');
        }
        continue;
      }
      for (int i = text.length(); i > 0; i--) {
        char c = Character.toLowerCase(text.charAt(i - 1));
        reached[i] = reached[i - 1] && (wanted == '?' ? c != '/' : c == wanted);
        any |= reached[i];
      }
      reached[0] = false;
      if (!any) {
        return false;
      }
    }
    return reached[text.length()];
  }
}
