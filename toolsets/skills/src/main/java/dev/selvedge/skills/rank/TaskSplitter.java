package dev.selvedge.skills.rank;

import dev.selvedge.search.text.TermTokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits a task that asks for several things, so that each can be searched for. */
final class TaskSplitter {
  /** A longer task is a specification, whose steps are seldom needs of their own. */
  private static final int MAX_LENGTH = 700;

  private static final int MAX_NEEDS = 5;
  private static final int MIN_TERMS = 2;

  /** Where one order may end and the next begin. */
  private static final Pattern JOINT =
      Pattern.compile(
          "(?i)(?:[,;.]\\s++|\\n"
              + "\\s*+(?:[-*•]|\\d{1,2}[.)])?\\s*+|\\s(?=(?:and|then|plus|also)\\s)|\\s\\d\\)\\s)(?:(?:and|then|also|plus|next|finally|lastly|afterwards|after"
              + " that),?\\s++)*+");

  private TaskSplitter() {}

  /** The parts, each an order of its own; or none, if the task is one need. */
  static List<String> of(String task) {
    if (task.length() > MAX_LENGTH) {
      return List.of();
    }
    List<String> parts = new ArrayList<>();
    for (String clause : JOINT.split(task, -1)) {
      // In "design and build an API" the first verb has no object of its own.
      if (parts.isEmpty()
          || (RequestDetector.isOrder(clause) && isWhole(clause) && isWhole(parts.getLast()))) {
        parts.add(clause);
      } else {
        parts.add(parts.removeLast() + ", " + clause);
      }
    }
    return parts.size() < 2 ? List.of() : parts.stream().limit(MAX_NEEDS).toList();
  }

  private static boolean isWhole(String clause) {
    return TermTokenizer.terms(TermTokenizer.of(clause)).size() >= MIN_TERMS;
  }
}
