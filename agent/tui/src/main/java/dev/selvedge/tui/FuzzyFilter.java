package dev.selvedge.tui;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** How typing narrows a list. */
final class FuzzyFilter {
  private FuzzyFilter() {}

  /**
   * The items that have every typed word in their name or note. Where none has, those whose name
   * has the typed letters in order, so that {@code gthb} finds {@code github}.
   */
  static <T> List<T> of(
      List<T> items, Function<T, String> name, Function<T, String> note, String typed) {
    String wanted = fold(typed.strip());
    if (wanted.isEmpty()) {
      return items;
    }

    List<T> matching =
        items.stream()
            .filter(item -> hasWords(name.apply(item) + " " + note.apply(item), wanted))
            .sorted(Comparator.comparing(item -> !fold(name.apply(item)).startsWith(wanted)))
            .toList();
    return matching.isEmpty()
        ? items.stream()
            .filter(item -> hasInOrder(fold(name.apply(item)), wanted.replace(" ", "")))
            .toList()
        : matching;
  }

  static boolean hasWords(String text, String typed) {
    return Stream.of(fold(typed).split(" +", -1)).allMatch(fold(text)::contains);
  }

  private static boolean hasInOrder(String name, String letters) {
    int found = 0;
    for (int i = 0; i < name.length() && found < letters.length(); i++) {
      found += name.charAt(i) == letters.charAt(found) ? 1 : 0;
    }
    return found == letters.length();
  }

  private static String fold(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
