package dev.selvedge.channels.queue;

import java.util.ArrayList;
import java.util.List;

/** Cuts a long text into messages, where a reader would least mind. */
final class MessageSplitter {
  private static final String FENCE = "```";

  private MessageSplitter() {}

  /** A block of code that is cut is closed, and opened again in the next piece. */
  static List<String> of(String text, int maxLength) {
    List<String> pieces = new ArrayList<>();
    String opening = "";
    int from = 0;
    while (opening.length() + text.length() - from > maxLength) {
      int to =
          from
              + cut(text.substring(from, from + maxLength - opening.length() - FENCE.length() - 1));
      String piece = (opening + text.substring(from, to)).stripTrailing();
      boolean inCode =
          piece.lines().filter(line -> line.stripLeading().startsWith(FENCE)).count() % 2 == 1;
      pieces.add(inCode ? piece + "\n" + FENCE : piece);
      opening = inCode ? FENCE + "\n" : "";
      from = to;
    }
    pieces.add((opening + text.substring(from)).stripTrailing());
    pieces.removeIf(String::isBlank);
    return pieces;
  }

  private static int cut(String window) {
    for (String gap : List.of("\n\n", "\n", ". ", " ")) {
      int at = window.lastIndexOf(gap);
      if (at >= window.length() / 2) {
        return at + gap.length();
      }
    }
    return window.length()
        - (Character.isHighSurrogate(window.charAt(window.length() - 1)) ? 1 : 0);
  }
}
