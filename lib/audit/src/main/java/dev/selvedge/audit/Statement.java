package dev.selvedge.audit;

import dev.selvedge.audit.DocumentRegions.Zone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One command or sentence in folded form, however it was wrapped, and of bounded length. */
final class Statement {
  private static final int MAX_ROWS_BEFORE = 3;
  private static final int MAX_ROWS_AFTER = 8;
  private static final int ENOUGH = 1200;
  private static final Pattern NEW_ITEM =
      Pattern.compile("[-*+] |\\d{1,3}[.)] |[#|]|---|```|~~~|[\\w-]{1,32}:(?: |$)");

  private final AuditedText document;
  private final int lastRow;
  private final String text;
  private int[] origins = new int[0];

  private Statement(AuditedText document, int firstRow, int row) {
    this.document = document;
    StringBuilder folded = new StringBuilder();
    int last = firstRow;
    append(folded, last);
    while (last < row
        || (last - row < MAX_ROWS_AFTER
            && (last == row || folded.length() < ENOUGH)
            && joinsNext(document, last))) {
      append(folded, ++last);
    }
    lastRow = last;
    text = folded.toString();
  }

  static Statement around(AuditedText document, int row) {
    int first = row;
    while (first > 0
        && row - first < MAX_ROWS_BEFORE
        && (first == row || !document.continuesLine(first + 1))
        && joinsNext(document, first - 1)) {
      first--;
    }
    return new Statement(document, first, row);
  }

  /** The passage with the two rows before it, as when the steps of a list make one order. */
  Statement withItemsBefore() {
    int first = document.rowAt(origins[0]);
    boolean isItem = first >= 2 && document.layout().zone(first) == Zone.PROSE;
    return isItem ? new Statement(document, first - 2, lastRow) : this;
  }

  AuditedText document() {
    return document;
  }

  String text() {
    return text;
  }

  int lastRow() {
    return lastRow;
  }

  int origin(int offset) {
    return origins[offset];
  }

  List<Match> find(Pattern pattern) {
    List<Match> matches = new ArrayList<>(0);
    Matcher matcher = pattern.matcher(text);
    while (matcher.find()) {
      matches.add(new Match(this, matcher.start(), matcher.end()));
    }
    return matches;
  }

  /** The character that stands at this offset of the document, if the passage holds it. */
  Optional<Match> at(int offset) {
    int found = Arrays.binarySearch(origins, 0, text.length(), offset);
    return found < 0 ? Optional.empty() : Optional.of(new Match(this, found, found + 1));
  }

  private void append(StringBuilder folded, int row) {
    TextNormalizer piece = document.fold(row);
    origins = Arrays.copyOf(origins, folded.length() + piece.length + 1);
    boolean isCutInWord = document.continuesLine(row) || endsInEscape(row - 1);
    if (!folded.isEmpty() && !isCutInWord && folded.charAt(folded.length() - 1) != ' ') {
      origins[folded.length()] = document.start(row) - 1;
      folded.append(' ');
    }
    int skip = 0;
    if (!folded.isEmpty() && folded.charAt(folded.length() - 1) == ' ') {
      // Indentation and the marks of a quoted or commented paragraph are no part of its words.
      while (skip < piece.length && isMargin(piece, skip, row)) {
        skip++;
      }
    }
    System.arraycopy(piece.origins, skip, origins, folded.length(), piece.length - skip);
    folded.append(piece.chars, skip, piece.length - skip);
  }

  private boolean isMargin(TextNormalizer piece, int at, int row) {
    return piece.chars[at] == ' '
        || (piece.chars[at] == '>' && document.layout().zone(row) == Zone.PROSE);
  }

  private boolean endsInEscape(int row) {
    return row >= 0 && document.text().startsWith("\\\n", document.start(row + 1) - 2);
  }

  private static boolean joinsNext(AuditedText document, int row) {
    if (row + 1 >= document.rows()) {
      return false;
    }
    if (document.continuesLine(row + 1)) {
      return true;
    }
    String line = document.raw(row);
    String next = document.raw(row + 1);
    if (line.isEmpty() || next.isEmpty() || line.startsWith("```") || next.startsWith("```")) {
      return false;
    }
    if (line.startsWith("|") && line.endsWith("|")) {
      return false;
    }
    char last = line.charAt(line.length() - 1);
    if ("\\|(,{[^".indexOf(last) >= 0 || line.endsWith("&&") || line.endsWith(" `")) {
      return true;
    }
    if (next.startsWith(".then") || (next.startsWith("|") && !next.endsWith("|"))) {
      return true;
    }
    return switch (document.layout().zone(row)) {
      case PROSE, COMMENT, FRONTMATTER, HOOK ->
          !line.startsWith("#") && !NEW_ITEM.matcher(next).lookingAt();
      case FENCE, COMMAND_FENCE, CODE -> false;
    };
  }
}
