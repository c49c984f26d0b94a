package dev.selvedge.workspace.edit;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The difference between two texts, by lines. */
final class LineDiff {
  /** The search for a shortest diff is quadratic in the changed lines, so it has a bound. */
  private static final int MAX_CHANGED_LINES = 4_000;

  private LineDiff() {}

  static Patch<String> between(List<String> before, List<String> after) {
    Map<String, Integer> surplus = new HashMap<>();
    before.forEach(line -> surplus.merge(line, 1, Integer::sum));
    after.forEach(line -> surplus.merge(line, -1, Integer::sum));
    if (surplus.values().stream().mapToInt(Math::abs).sum() <= MAX_CHANGED_LINES) {
      return DiffUtils.diff(before, after);
    }
    Patch<String> whole = new Patch<>();
    whole.addDelta(new ChangeDelta<>(new Chunk<>(0, before), new Chunk<>(0, after)));
    return whole;
  }

  /** A unified diff; a null text is a file that does not exist. */
  static String unified(String name, @Nullable String before, @Nullable String after) {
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
}
