package dev.selvedge.skills.web;

/**
 * Tells in one pass whether parsing a text would cost far more than its length. The parser searches
 * to the end of a paragraph for each tag or link that opens, goes through every open list or quote
 * for each new one, and fills every row of a table to the width of its header.
 */
final class MarkdownComplexityCheck {
  private static final int MAX_NESTING = 40;
  private static final long SEARCH_PER_CHARACTER = 200;
  private static final long FREE_SEARCH = 4_000_000;
  private static final long FREE_CELLS = 2_000;

  private MarkdownComplexityCheck() {}

  static boolean isModest(String text) {
    long search = 0;
    long cells = 0;
    long openers = 0;
    int columns = 0;
    boolean previousHadBars = false;
    for (String line : (Iterable<String>) text.lines()::iterator) {
      if (line.chars().allMatch(c -> c == ' ' || c == '\t')) {
        openers = 0;
        columns = 0;
        continue;
      }
      if (nesting(line) > MAX_NESTING) {
        return false;
      }
      int bars = 0;
      for (int i = 0; i < line.length(); i++) {
        char c = line.charAt(i);
        bars += c == '|' ? 1 : 0;
        openers += c == '<' || c == '[' ? 1 : 0;
        search += openers;
      }
      columns = Math.max(columns, previousHadBars ? bars : 0);
      cells += columns;
      previousHadBars = bars > 0;
    }
    return search <= FREE_SEARCH + SEARCH_PER_CHARACTER * text.length()
        && cells <= FREE_CELLS + text.length() / 2;
  }

  /** How many lists and quotes the line may open. */
  private static int nesting(String line) {
    int markers = 0;
    for (int i = 0; i < line.length() && " \t>-+*.)0123456789".indexOf(line.charAt(i)) >= 0; i++) {
      char c = line.charAt(i);
      markers +=
          c == '>'
                  || ("-+*.)".indexOf(c) >= 0 && i + 1 < line.length() && line.charAt(i + 1) <= ' ')
              ? 1
              : 0;
    }
    return markers;
  }
}
