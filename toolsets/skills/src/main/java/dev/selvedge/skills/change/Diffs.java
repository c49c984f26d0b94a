package dev.selvedge.skills.change;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import java.util.List;
import java.util.stream.Stream;

/** Line differences in unified form. */
public final class Diffs {
  /** The comparison is quadratic in the lines that differ; beyond this it is not tried. */
  private static final int MAX_DIFFERING_LINES = 5000;

  private static final int CONTEXT = 2;

  private Diffs() {}

  public static String unified(String before, String after) {
    return lines(before, after).collect(joining("\n"));
  }

  public static void show(String diff, View view) {
    diff.lines()
        .forEach(
            line ->
                view.indented(
                    2,
                    (line.startsWith("+")
                            ? Tone.GOOD
                            : line.startsWith("-") ? Tone.BAD : Tone.FAINT)
                        .of(line)));
  }

  private static Stream<String> lines(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> current = after.lines().toList();
    int shorter = Math.min(old.size(), current.size());
    int same = 0;
    while (same < shorter && old.get(same).equals(current.get(same))) {
      same++;
    }
    for (int end = 1;
        same < shorter && old.get(old.size() - end).equals(current.get(current.size() - end));
        end++) {
      same++;
    }
    if (old.size() + current.size() - 2 * same > MAX_DIFFERING_LINES) {
      return Stream.of("(the change spans over " + Units.number(MAX_DIFFERING_LINES) + " lines)");
    }
    return UnifiedDiffUtils.generateUnifiedDiff("", "", old, DiffUtils.diff(old, current), CONTEXT)
        .stream()
        .skip(2);
  }
}
