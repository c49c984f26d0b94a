package dev.selvedge.workspace.edit;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One change of a patch, found by the lines around it.
 *
 * @param anchors lines that come before it, such as that of its class and its method
 * @param lines each with its sign: a space, '-' or '+'
 */
record Hunk(List<String> anchors, List<String> lines, boolean atEnd) {
  private static final List<UnaryOperator<String>> EVER_LOOSER =
      List.of(line -> line, String::stripTrailing, line -> Replacement.plain(line).strip());

  /** Applies hunks in their order, each after the one before. */
  static String applyAll(String name, String text, List<Hunk> hunks) {
    List<String> file = text.lines().toList();
    List<String> edited = new ArrayList<>();
    int done = 0;
    for (int i = 0; i < hunks.size(); i++) {
      Hunk hunk = hunks.get(i);
      long alike = hunks.stream().skip(i).filter(other -> other.old().equals(hunk.old())).count();
      String which = "Hunk " + (i + 1) + " of " + name;
      int start = hunk.locate(file, done, alike, which);
      Indentation indentation =
          new Indentation(hunk.old(), file.subList(start, start + hunk.old().size()), which);
      edited.addAll(file.subList(done, start));
      done = start;
      for (String line : hunk.lines()) {
        switch (line.charAt(0)) {
          case '+' -> edited.add(indentation.apply(line.substring(1)));
          case '-' -> done++;
          default -> edited.add(file.get(done++));
        }
      }
    }
    edited.addAll(file.subList(done, file.size()));
    return String.join("\n", edited)
        + (!edited.isEmpty() && (text.isEmpty() || text.endsWith("\n")) ? "\n" : "");
  }

  Hunk map(UnaryOperator<String> change) {
    return new Hunk(
        anchors.stream().map(change).toList(), lines.stream().map(change).toList(), atEnd);
  }

  private List<String> old() {
    return lines.stream()
        .filter(line -> !line.startsWith("+"))
        .map(line -> line.substring(1))
        .toList();
  }

  private int locate(List<String> file, int from, long alike, String which) {
    int start = from;
    for (String anchor : anchors) {
      // An anchor such as the class's line may lie before the hunk that went before.
      int after = start;
      start =
          Math.max(
              start,
              anchorIn(file, anchor, after)
                  .or(() -> anchorIn(file, anchor, 0))
                  .orElseThrow(
                      () ->
                          ToolError.notFound(
                              which
                                  + " names a line after @@ that is not in the file. Nothing was"
                                  + " changed; read the file again.")));
    }
    List<String> old = old();
    if (old.isEmpty()) {
      return anchors.isEmpty() || atEnd ? file.size() : Math.min(file.size(), start + 1);
    }
    List<Integer> places =
        places(file, old, atEnd ? Math.max(start, file.size() - old.size()) : start);
    if (places.isEmpty()) {
      throw ToolError.notFound(
          which
              + " does not match the file. Nothing was changed. Read the file again; hunks go in"
              + " the file's order.");
    }
    if (anchors.isEmpty() && places.size() > alike) {
      throw ToolError.conflict(
          which
              + " fits at lines "
              + places.stream().limit(8).map(at -> String.valueOf(at + 1)).collect(joining(", "))
              + ". Nothing was changed. Give more lines around it, or its function's line after"
              + " @@.");
    }
    return places.getFirst();
  }

  private static Optional<Integer> anchorIn(List<String> file, String anchor, int from) {
    return IntStream.range(from, file.size())
        .filter(at -> file.get(at).strip().equals(anchor))
        .boxed()
        .findFirst()
        .or(
            () ->
                IntStream.range(from, file.size())
                    .filter(at -> file.get(at).contains(anchor))
                    .boxed()
                    .findFirst());
  }

  private static List<Integer> places(List<String> file, List<String> old, int from) {
    for (UnaryOperator<String> form : EVER_LOOSER) {
      List<String> have = file.stream().map(form).toList();
      List<String> want = old.stream().map(form).toList();
      List<Integer> places =
          IntStream.rangeClosed(from, file.size() - old.size())
              .filter(at -> have.subList(at, at + want.size()).equals(want))
              .boxed()
              .toList();
      if (!places.isEmpty()) {
        return places;
      }
    }
    return List.of();
  }
}
