package dev.selvedge.skills.load;

import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a long text where a reader would: at a heading, or else a paragraph or a line. */
final class TextPaginator {
  private static final Pattern FENCE = Pattern.compile(" {0,3}(`{3,}+|~{3,}+)");
  private static final Pattern HEADING = Pattern.compile("(#{1,6}) ++(?=\\S)");
  private static final int MAX_TITLE = 50;

  /** A heading, and the offset of its line. */
  record Heading(int offset, int level, String title) {}

  private TextPaginator() {}

  /** Where the part that begins at {@code start} ends. It fills at least half of its room. */
  static int end(String text, int start, int room, boolean isMarkdown) {
    int most = ModelOutputLimits.end(text, start, room);
    if (most == text.length()) {
      return most;
    }
    int least = start + (most - start) / 2;
    Optional<Heading> heading =
        (isMarkdown ? headings(text, most + MAX_TITLE) : List.<Heading>of())
            .reversed().stream()
                .filter(each -> each.offset() > least && each.offset() <= most)
                .min(Comparator.comparingInt(each -> Math.max(2, each.level())));
    if (heading.isPresent()) {
      return heading.get().offset();
    }
    for (String gap : List.of("\n\n", "\n")) {
      int at = text.lastIndexOf(gap, most - gap.length());
      if (at > least) {
        return at + gap.length();
      }
    }
    return most;
  }

  /** The headings that begin before {@code limit}. A comment in a code block is none. */
  static List<Heading> headings(String text, int limit) {
    List<Heading> headings = new ArrayList<>();
    Matcher fence = FENCE.matcher(text);
    Matcher heading = HEADING.matcher(text);
    String open = null;
    for (int start = 0; start < Math.min(limit, text.length()); ) {
      int newline = text.indexOf('\n', start);
      int end = newline < 0 ? text.length() : newline;
      if (fence.region(start, end).lookingAt()) {
        open = open == null ? fence.group(1) : fence.group(1).startsWith(open) ? null : open;
      } else if (open == null && heading.region(start, end).lookingAt()) {
        headings.add(
            new Heading(
                start,
                heading.group(1).length(),
                Texts.shorten(text.substring(heading.end(), end), MAX_TITLE)));
      }
      start = end + 1;
    }
    return headings;
  }
}
