package dev.selvedge.skills.source;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file that names one source on each line, as plain text or as a spreadsheet saves it. */
final class SourceList {
  static final int MAX_BYTES = 4 << 20;

  private static final Pattern CELL =
      Pattern.compile("\\G *+(?:\"([^\"]*+)\" *+|([^\\t,;]*+))(?:[\\t,;]|$)");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#.*");
  private static final Set<String> SOURCE_HEADINGS =
      Set.of("source", "sources", "repo", "repository", "url");
  private static final Set<String> REF_HEADINGS = Set.of("commit", "ref", "branch", "tag");

  /** A source, with the ref from its row if the list has such a column. */
  record Line(int number, String source, @Nullable String ref) {}

  private SourceList() {}

  static List<Line> parse(String text) {
    List<List<String>> rows = text.lines().map(SourceList::cells).toList();
    int header =
        IntStream.range(0, Math.min(rows.size(), 10))
            .filter(row -> column(rows.get(row), SOURCE_HEADINGS) >= 0)
            .findFirst()
            .orElse(-1);
    int sourceColumn = header < 0 ? 0 : column(rows.get(header), SOURCE_HEADINGS);
    int refColumn = header < 0 ? -1 : column(rows.get(header), REF_HEADINGS);
    List<Line> lines = new ArrayList<>();
    for (int row = header + 1; row < rows.size(); row++) {
      String source = cell(rows.get(row), sourceColumn).replaceFirst("^[-*] +", "");
      String ref = cell(rows.get(row), refColumn);
      if (!source.isEmpty()) {
        lines.add(new Line(row + 1, source, ref.isEmpty() ? null : ref));
      }
    }
    return lines;
  }

  private static List<String> cells(String line) {
    return CELL.matcher(COMMENT.matcher(line.replace('\u00a0', ' ')).replaceFirst(""))
        .results()
        .map(cell -> requireNonNullElse(cell.group(1), cell.group(2)).strip())
        .toList();
  }

  private static int column(List<String> row, Set<String> headings) {
    return IntStream.range(0, row.size())
        .filter(i -> headings.contains(row.get(i).toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElse(-1);
  }

  private static String cell(List<String> row, int column) {
    return column >= 0 && column < row.size() ? row.get(column) : "";
  }
}
