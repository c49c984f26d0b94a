package dev.selvedge.tui;

import static dev.selvedge.tui.Screen.join;
import static dev.selvedge.tui.Screen.line;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** A list to choose from, which typing narrows. */
final class Picker {
  private static final int MOST_ROWS = 12;

  record Choice(String value, String detail) {
    static Choice of(String value) {
      return new Choice(value, "");
    }
  }

  private final Screen screen;
  private final String title;
  private final List<Choice> choices;
  private final StringBuilder typed = new StringBuilder();
  private int position;

  Picker(Screen screen, String title, List<Choice> choices) {
    this.screen = screen;
    this.title = title;
    this.choices = choices;
  }

  /** Empty if the person leaves it. */
  Optional<String> pick() {
    return run(false);
  }

  /** As {@link #pick}, and what was typed is a choice too. */
  Optional<String> pickOrType() {
    return run(true);
  }

  /** Reads one line that is not chosen from a list. A {@code hidden} one shows as dots. */
  static Optional<String> typeLine(Screen screen, String title, boolean hidden) {
    StringBuilder text = new StringBuilder();
    try {
      for (int key = Screen.NOTHING; key != Screen.ENTER; key = screen.key()) {
        if (Screen.leaves(key)) {
          return Optional.empty();
        }
        Screen.edit(text, key);
        String end = text.substring(Math.max(0, text.length() - screen.width() + 4));
        screen.show(
            List.of(
                join(
                    line(Screen.STRONG, title), line(Screen.FAINT, "  Enter answers · Esc leaves")),
                join(
                    line(Screen.CODE, "› "),
                    line(Screen.PLAIN, hidden ? "•".repeat(end.length()) : end))));
      }
      return Optional.of(text.toString().strip()).filter(typed -> !typed.isEmpty());
    } finally {
      screen.show(List.of());
    }
  }

  private Optional<String> run(boolean open) {
    try {
      while (true) {
        List<Choice> shown = matching(open);
        position = shown.isEmpty() ? 0 : Math.floorMod(position, shown.size());
        screen.show(lines(shown));
        int key = screen.key();
        switch (key) {
          case Screen.ESCAPE, Screen.INTERRUPT, Screen.ENDED -> {
            return Optional.empty();
          }
          case Screen.ENTER -> {
            if (!shown.isEmpty()) {
              return Optional.of(shown.get(position).value());
            }
          }
          case Screen.UP -> position--;
          case Screen.DOWN, '\t' -> position++;
          case Screen.HOME -> position = 0;
          case Screen.END -> position = -1;
          case Screen.NOTHING -> {}
          default -> {
            Screen.edit(typed, key);
            position = 0;
          }
        }
      }
    } finally {
      screen.show(List.of());
    }
  }

  private List<Choice> matching(boolean open) {
    String wanted = typed.toString().strip();
    // What is typed in full must not be taken for a loose match of something else.
    Stream<Choice> matching =
        FuzzyFilter.of(choices, Choice::value, Choice::detail, wanted).stream()
            .filter(
                choice ->
                    !open || FuzzyFilter.hasWords(choice.value() + " " + choice.detail(), wanted));
    boolean isNew =
        open
            && !wanted.isEmpty()
            && choices.stream().noneMatch(choice -> choice.value().equals(wanted));
    return Stream.concat(
            matching, isNew ? Stream.of(new Choice(wanted, "as typed")) : Stream.empty())
        .toList();
  }

  private List<AttributedString> lines(List<Choice> shown) {
    int rows = Math.min(MOST_ROWS, screen.height() - 4);
    int first = Math.max(0, position - rows + 1);
    int column =
        Math.min(
            screen.width() / 2,
            shown.stream().mapToInt(choice -> choice.value().length()).max().orElse(0));
    List<AttributedString> lines = new ArrayList<>(List.of(line(Screen.STRONG, title)));
    for (int i = first; i < Math.min(shown.size(), first + rows); i++) {
      Choice choice = shown.get(i);
      lines.add(
          join(
              line(
                  i == position ? Screen.CODE.bold() : Screen.PLAIN,
                  (i == position ? "› " : "  ") + choice.value()),
              line(
                  Screen.FAINT,
                  " ".repeat(Math.max(0, column - choice.value().length()) + 2)
                      + choice.detail())));
    }
    lines.add(
        line(
            Screen.FAINT,
            (shown.isEmpty() ? "nothing" : (position + 1) + "/" + shown.size())
                + " · ↑↓ move · Enter chooses · Esc leaves"));
    lines.add(join(line(Screen.FAINT, "type: "), line(Screen.PLAIN, typed.toString())));
    return lines;
  }
}
