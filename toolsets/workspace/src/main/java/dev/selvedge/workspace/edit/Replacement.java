package dev.selvedge.workspace.edit;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.workspace.access.CheckedFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Replaces a piece of text: as written if it is there, else as a model would have copied it. */
final class Replacement {
  private record Span(int start, int end) {}

  private Replacement() {}

  static String apply(String name, String text, String old, String replacement, boolean all) {
    if (old.isEmpty()) {
      throw ToolError.invalid(
          "old_string is empty. Quote the text to replace, or use write_file for a whole file.");
    }
    List<Span> spans = exact(text, old);
    if (spans.isEmpty()) {
      spans = loose(text, old);
    }
    if (spans.isEmpty()) {
      throw ToolError.notFound(
          "old_string is not in "
              + name
              + "."
              + nearest(text, old)
              + " Read the file again and copy the text exactly, without line numbers.");
    }
    boolean overlaps = spans.size() == 1 && text.indexOf(old) != text.lastIndexOf(old);
    if (!all && (spans.size() > 1 || overlaps)) {
      throw ToolError.conflict(
          "old_string is in "
              + name
              + " more than once, at lines "
              + spans.stream()
                  .limit(8)
                  .map(span -> String.valueOf(lineAt(text, span.start())))
                  .collect(joining(", "))
              + ". Quote more of the lines around it, or set replace_all.");
    }
    if (text.length() + (long) spans.size() * replacement.length() > 2L * CheckedFile.MAX_BYTES) {
      throw EditTransaction.tooLarge(name);
    }
    StringBuilder edited = new StringBuilder();
    int from = 0;
    for (Span span : spans) {
      checkIndentation(name, text, span, old, replacement);
      edited.append(text, from, span.start()).append(replacement);
      from = span.end();
    }
    String result = edited.append(text, from, text.length()).toString();
    if (result.equals(text)) {
      throw ToolError.invalid(
          "This would change nothing in " + name + ": new_string is the same as what is there.");
    }
    return result;
  }

  /**
   * A quote that leaves out some of its line's indentation still matches, and a line that is added
   * beside it would then leave its block.
   */
  private static void checkIndentation(
      String name, String text, Span span, String old, String replacement) {
    if (!replacement.contains("\n") || old.strip().contains("\n") || old.startsWith("\n")) {
      return;
    }
    int start = span.start();
    while (start > 0 && " \t".indexOf(text.charAt(start - 1)) >= 0) {
      start--;
    }
    List<String> lines = replacement.lines().limit(2).toList();
    if (start == span.start()
        || (start > 0 && text.charAt(start - 1) != '\n')
        || lines.size() < 2) {
      return;
    }
    String next = lines.get(1);
    int real = span.start() - start + Indentation.of(old).length();
    if (!next.isBlank()
        && ")]}".indexOf(next.strip().charAt(0)) < 0
        && Indentation.of(next).length() < real) {
      throw ToolError.conflict(
          "Line "
              + lineAt(text, start)
              + " of "
              + name
              + " is indented further than old_string shows, so the next line of new_string would"
              + " leave its block. Nothing was changed. Quote the line with all its indentation.");
    }
  }

  /** Typographic quotes, dashes and spaces as their plain forms, one character for one. */
  static String plain(String text) {
    return text.replaceAll("[\u2018-\u201b]", "'")
        .replaceAll("[\u201c-\u201f]", "\"")
        .replaceAll("[\u2010-\u2015\u2212]", "-")
        .replaceAll("[\u00a0\u2002-\u200a\u202f\u205f\u3000]", " ");
  }

  private static List<Span> exact(String text, String old) {
    List<Span> spans = new ArrayList<>();
    for (int at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + old.length())) {
      spans.add(new Span(at, at + old.length()));
    }
    return spans;
  }

  private static List<Span> loose(String text, String old) {
    String plainText = plain(text);
    String plainOld = plain(old);
    int[] kept = withoutTrailingSpace(plainText);
    return exact(pick(plainText, kept), pick(plainOld, withoutTrailingSpace(plainOld))).stream()
        .map(span -> new Span(kept[span.start()], kept[span.end() - 1] + 1))
        .toList();
  }

  /** The positions of all characters but spaces and tabs before a line end. */
  private static int[] withoutTrailingSpace(String text) {
    int[] kept = new int[text.length()];
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      while (text.charAt(i) == '\n'
          && count > 0
          && " \t".indexOf(text.charAt(kept[count - 1])) >= 0) {
        count--;
      }
      kept[count++] = i;
    }
    return Arrays.copyOf(kept, count);
  }

  private static String pick(String text, int[] positions) {
    StringBuilder picked = new StringBuilder(positions.length);
    Arrays.stream(positions).forEach(at -> picked.append(text.charAt(at)));
    return picked.toString();
  }

  private static String nearest(String text, String old) {
    int at =
        old.lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .findFirst()
            .map(text::indexOf)
            .orElse(-1);
    return at < 0
        ? ""
        : " Its first line is at line "
            + lineAt(text, at)
            + ", but the indentation or a later line differs.";
  }

  private static long lineAt(String text, int position) {
    return text.substring(0, position).chars().filter(c -> c == '\n').count() + 1;
  }
}
