package dev.selvedge.workspace.edit;

import dev.selvedge.api.ToolError;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translates a hunk's indentation into the file's, going by the lines that both have. */
final class Indentation {
  /** The file's indentation for each that the hunk has. */
  private final Map<String, String> known = new HashMap<>();

  private final boolean isExact;
  private final String which;

  /** {@code have} are the file's lines, which the hunk quotes as {@code quoted}. */
  Indentation(List<String> quoted, List<String> have, String which) {
    this.which = which;
    for (int i = 0; i < quoted.size(); i++) {
      if (!quoted.get(i).isBlank()) {
        String theirs = of(have.get(i));
        String earlier = known.put(of(quoted.get(i)), theirs);
        if (earlier != null && !earlier.equals(theirs)) {
          throw refusal();
        }
      }
    }
    isExact = known.entrySet().stream().allMatch(pair -> pair.getKey().equals(pair.getValue()));
    if (!isExact && !keepsOrder()) {
      throw refusal();
    }
  }

  static String of(String line) {
    int end = 0;
    while (end < line.length() && (line.charAt(end) == ' ' || line.charAt(end) == '\t')) {
      end++;
    }
    return line.substring(0, end);
  }

  /** An added line as the file would have it. Throws where that is not certain. */
  String apply(String line) {
    if (isExact || line.isBlank()) {
      return line;
    }
    String written = of(line);
    return Optional.ofNullable(known.get(written))
            .or(() -> shifted(written))
            .orElseThrow(this::refusal)
        + line.substring(written.length());
  }

  private boolean keepsOrder() {
    List<String> levels =
        known.entrySet().stream()
            .sorted(Comparator.comparingInt(pair -> pair.getKey().length()))
            .map(Map.Entry::getValue)
            .toList();
    return IntStream.range(1, levels.size())
        .allMatch(
            i ->
                levels.get(i).startsWith(levels.get(i - 1))
                    && !levels.get(i).equals(levels.get(i - 1)));
  }

  /**
   * A level that no quoted line has is certain only if all of them are off by the same amount. One
   * level alone cannot tell that from another width of indentation, so nothing may lie above it.
   */
  private Optional<String> shifted(String written) {
    Set<Integer> shifts =
        known.entrySet().stream()
            .map(pair -> pair.getValue().length() - pair.getKey().length())
            .collect(Collectors.toSet());
    String all = written + String.join("", known.keySet()) + String.join("", known.values());
    if (shifts.size() > 1
        || all.chars().distinct().count() > 1
        || (known.size() == 1 && !written.startsWith(known.keySet().iterator().next()))) {
      return Optional.empty();
    }
    int width = written.length() + shifts.iterator().next();
    return width < 0 ? Optional.empty() : Optional.of(all.substring(0, 1).repeat(width));
  }

  private ToolError refusal() {
    return ToolError.conflict(
        which
            + " is indented otherwise than the file, and where its lines belong is not certain."
            + " Nothing was changed. Read the file again, and copy its spaces and tabs exactly.");
  }
}
