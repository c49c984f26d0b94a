package dev.selvedge.migrate;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits a file of memories into entries. */
final class MemorySplitter {
  private static final Pattern SEPARATOR = Pattern.compile("(?m)^\\h*+§\\h*+$");
  private static final Pattern HEADING = Pattern.compile("(#{1,6}+)\\s++(.*+)");
  private static final Pattern BULLET = Pattern.compile("(?:[-*+]|\\d{1,3}+[.)])\\s++");

  private MemorySplitter() {}

  /**
   * At lines of {@code §} where there are any; else each list item or paragraph, under its heading.
   */
  static List<String> entries(String file) {
    String text = Texts.withUnixLineEnds(file);
    Stream<String> entries =
        SEPARATOR.matcher(text).find() ? SEPARATOR.splitAsStream(text) : ofMarkdown(text).stream();
    return entries
        .map(entry -> ControlCodes.strip(entry).strip())
        .filter(entry -> !entry.isEmpty())
        .distinct()
        .toList();
  }

  private static List<String> ofMarkdown(String text) {
    List<StringBuilder> entries = new ArrayList<>();
    String topic = "";
    boolean open = false;
    boolean fenced = false;
    for (String line : text.lines().toList()) {
      Matcher heading = HEADING.matcher(line);
      Matcher bullet = BULLET.matcher(line);
      if (!fenced && heading.matches()) {
        // The first level is the file's title.
        topic =
            heading.group(1).length() == 1
                ? ""
                : Texts.shorten(heading.group(2).strip(), 80) + ": ";
        open = false;
      } else if (!fenced && (line.isBlank() || line.strip().equals("---"))) {
        open = false;
      } else if (open && (fenced || !bullet.lookingAt())) {
        entries.getLast().append('\n').append(line);
      } else {
        entries.add(
            new StringBuilder(topic).append(line.substring(bullet.lookingAt() ? bullet.end() : 0)));
        open = true;
      }
      fenced ^= open && line.strip().startsWith("```");
    }
    return entries.stream().map(StringBuilder::toString).toList();
  }
}
