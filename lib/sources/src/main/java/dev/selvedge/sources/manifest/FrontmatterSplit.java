package dev.selvedge.sources.manifest;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import java.util.regex.Pattern;

/**
 * A file split at the two lines of dashes around its frontmatter.
 *
 * @param atStart whether nothing stands above the opening line
 */
record FrontmatterSplit(String header, String body, boolean atStart) {
  private static final int MAX_HEADER = 128 * 1024;

  /** Lines of text, such as a title, that may stand above the frontmatter besides comments. */
  private static final int MAX_LINES_ABOVE = 3;

  private static final Pattern OPENING =
      Pattern.compile("[ \\t\\x{A0}\\x{200B}]*+-{3,}+(?:yaml|yml)?[ \\t\\x{A0}]*+");
  private static final Pattern CLOSING = Pattern.compile("(?:-{3,}+|\\.{3})[ \\t\\x{A0}]*+");

  static FrontmatterSplit split(String text) {
    int opening = findOpening(text);
    int start = nextLine(text, opening);
    String indent = text.substring(opening, text.indexOf('-', opening));
    for (int line = start; line < text.length(); line = nextLine(text, line)) {
      if (line - start > MAX_HEADER) {
        throw ToolError.tooLarge(
            "The frontmatter runs past the limit of "
                + Units.bytes(MAX_HEADER)
                + ". End it with a line of '---'.");
      }
      // Dashes that are indented further than the opening ones belong to a value.
      if (isLine(CLOSING, text, text.startsWith(indent, line) ? line + indent.length() : line)) {
        return new FrontmatterSplit(
            text.substring(start, line), text.substring(nextLine(text, line)), opening == 0);
      }
    }
    throw ToolError.invalid("The frontmatter is never closed. End it with a line of '---'.");
  }

  private static int findOpening(String text) {
    int above = 0;
    for (int line = 0;
        line < text.length() && above <= MAX_LINES_ABOVE;
        line = nextLine(text, line)) {
      if (isLine(OPENING, text, line)) {
        return line;
      }
      String content = text.substring(line, nextLine(text, line)).strip();
      int commentEnd = content.startsWith("<!--") ? text.indexOf("-->", line) : -1;
      if (commentEnd >= 0) {
        line = commentEnd;
      } else if (!content.isEmpty()) {
        above++;
      }
    }
    throw ToolError.invalid(
        "The file has no frontmatter. Start it with a name and a description between two lines of"
            + " '---'.");
  }

  private static boolean isLine(Pattern pattern, String text, int start) {
    int end = text.indexOf('\n', start);
    return pattern.matcher(text).region(start, end < 0 ? text.length() : end).matches();
  }

  private static int nextLine(String text, int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end + 1;
  }
}
