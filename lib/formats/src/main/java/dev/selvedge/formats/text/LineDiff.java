package dev.selvedge.formats.text;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The difference between two texts, by lines. */
public final class LineDiff {
  /** The search for a shortest diff is quadratic in the changed lines, so it has a bound. */
  private static final int MAX_CHANGED_LINES = 5_000;

  private LineDiff() {}

  /** Past the bound, it is one change of the whole text. */
  public static Patch<String> between(List<String> before, List<String> after) {
    try {
      return DiffUtils.diff(before, after, new Bound());
    } catch (CancellationException _) {
      Patch<String> whole = new Patch<>();
      whole.addDelta(new ChangeDelta<>(new Chunk<>(0, before), new Chunk<>(0, after)));
      return whole;
    }
  }

  /** The hunks of a unified diff, with two lines of context and no file names. */
  public static String hunks(String before, String after) {
    List<String> old = before.lines().toList();
    try {
      Patch<String> patch = DiffUtils.diff(old, after.lines().toList(), new Bound());
      return UnifiedDiffUtils.generateUnifiedDiff("", "", old, patch, 2).stream()
          .skip(2)
          .collect(joining("\n"));
    } catch (CancellationException _) {
      return "(the change spans over " + Units.number(MAX_CHANGED_LINES) + " lines)";
    }
  }

  /** A unified diff; a null text is a file that does not exist. */
  public static String unified(String name, @Nullable String before, @Nullable String after) {
    List<String> old = lines(before);
    Patch<String> patch = between(old, lines(after));
    String from = before == null ? "/dev/null" : "a/" + name;
    String to = after == null ? "/dev/null" : "b/" + name;
    List<String> diff =
        patch.getDeltas().isEmpty()
            ? List.of("--- " + from, "+++ " + to)
            : UnifiedDiffUtils.generateUnifiedDiff(from, to, old, patch, 3);
    // The library starts an empty side at line 1, where patch and git expect 0.
    return (String.join("\n", diff) + "\n")
        .replace("\n@@ -1,0 ", "\n@@ -0,0 ")
        .replaceFirst("(?m)^(@@ \\S+) \\+1,0 @@$", "$1 +0,0 @@");
  }

  private static List<String> lines(@Nullable String text) {
    List<String> lines = new ArrayList<>(text == null ? List.of() : text.lines().toList());
    if (text != null && !text.isEmpty() && !text.endsWith("\n")) {
      lines.add(lines.removeLast() + "\n\\ No newline at end of file");
    }
    return lines;
  }

  private static final class Bound implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int changedLines, int most) {
      if (changedLines > MAX_CHANGED_LINES) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
  }
}
