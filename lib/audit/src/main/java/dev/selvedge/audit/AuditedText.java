package dev.selvedge.audit;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A text under audit, cut into rows: its lines, with very long ones in several pieces. */
final class AuditedText {
  /** What a reader would take the text for. */
  enum Kind {
    PROSE,
    CODE,
    /** Text that was found encoded inside another. */
    DECODED;

    private static final Pattern PROSE_NAME =
        Pattern.compile(".*\\.(?:md|mdx|mdc|markdown|txt|rst|adoc)|(?:.*/)?readme", Pattern.DOTALL);

    static Kind of(String path, String text) {
      boolean isProse = PROSE_NAME.matcher(path.toLowerCase(Locale.ROOT)).matches();
      return isProse && !text.startsWith("#!") ? PROSE : CODE;
    }
  }

  private static final int MAX_HEARINGS = 300;

  private final String path;
  private final String text;
  private final Kind kind;
  private final TextNormalizer folding = new TextNormalizer();
  private int[] starts = new int[256];
  private int[] lines = new int[256];
  private long[] cues = new long[256];
  private int rows;
  private int hearings;
  private long allCues;
  private @Nullable String[] folded = new String[0];
  private @Nullable DocumentRegions layout;

  AuditedText(String path, String text, Kind kind) {
    this.path = path;
    this.text = text;
    this.kind = kind;
    KeywordMatcher matcher = new KeywordMatcher();
    matcher.endLine();
    for (int at = 0, line = 1; at < text.length(); rows++) {
      if (rows + 1 == starts.length) {
        starts = Arrays.copyOf(starts, rows * 2);
        lines = Arrays.copyOf(lines, rows * 2);
        cues = Arrays.copyOf(cues, rows * 2);
      }
      lines[rows] = line;
      at = folding.fold(text, at);
      cues[rows] = matcher.read(folding.chars, folding.length);
      if (at == text.length() || text.charAt(at) == '\n') {
        cues[rows] |= matcher.endLine();
        at++;
        line++;
      }
      allCues |= cues[rows];
      starts[rows + 1] = Math.min(at, text.length());
    }
  }

  String path() {
    return path;
  }

  String text() {
    return text;
  }

  Kind kind() {
    return kind;
  }

  int rows() {
    return rows;
  }

  int start(int row) {
    return starts[row];
  }

  int rowAt(int offset) {
    int found = Arrays.binarySearch(starts, 0, rows, offset);
    return found >= 0 ? found : Math.max(0, -found - 2);
  }

  int lineAt(int offset) {
    return lines[rowAt(offset)];
  }

  /** Whether the row goes on with the line of the row before it. */
  boolean continuesLine(int row) {
    return row > 0 && lines[row] == lines[row - 1];
  }

  /** The row as written, without the space around it. */
  String raw(int row) {
    return text.substring(starts[row], starts[row + 1]).strip();
  }

  /** The row as {@link TextNormalizer} reads it, without the space around it. */
  String folded(int row) {
    if (folded.length == 0) {
      folded = new String[rows];
    }
    String known = folded[row];
    if (known == null) {
      known = new String(fold(row).chars, 0, folding.length).strip();
      folded[row] = known;
    }
    return known;
  }

  /** The result holds only until the next call. */
  TextNormalizer fold(int row) {
    folding.fold(text, starts[row]);
    return folding;
  }

  DocumentRegions layout() {
    if (layout == null) {
      layout = new DocumentRegions(this);
    }
    return layout;
  }

  /** Whether one more match may be weighed in its context, which is the costly part. */
  boolean takeHearing() {
    return hearings++ < MAX_HEARINGS;
  }

  boolean hasHearingsLeft() {
    return hearings <= MAX_HEARINGS;
  }

  boolean has(int row, RuleKeyword cue) {
    return (cues[row] & cue.bit) != 0;
  }

  /** Visits each statement that holds the cue. */
  void passages(RuleKeyword cue, Consumer<Statement> visitor) {
    passages(cue, cue, 0, visitor);
  }

  /** Visits each statement that holds {@code cue} and has {@code near} within so many rows. */
  void passages(RuleKeyword cue, RuleKeyword near, int reach, Consumer<Statement> visitor) {
    passages(cue, List.of(near), reach, visitor);
  }

  void passages(RuleKeyword cue, List<RuleKeyword> near, int reach, Consumer<Statement> visitor) {
    long wanted = cue.bit;
    for (RuleKeyword other : near) {
      wanted |= other.bit;
    }
    if ((allCues & wanted) != wanted) {
      return;
    }
    for (int row = 0; row < rows; row++) {
      if (has(row, cue) && (cuesNear(row, reach) & wanted) == wanted) {
        Statement passage = Statement.around(this, row);
        visitor.accept(passage);
        // The next passage reaches back over this one's end, so nothing falls between them.
        row = Math.max(row, passage.lastRow() - 1);
      }
    }
  }

  private long cuesNear(int row, int reach) {
    long found = 0;
    for (int i = Math.max(0, row - Math.min(reach, 3)); i <= row + reach && i < rows; i++) {
      found |= cues[i];
    }
    return found;
  }
}
