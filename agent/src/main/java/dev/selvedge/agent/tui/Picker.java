package dev.selvedge.agent.tui;

import static dev.selvedge.agent.tui.Screen.join;
import static dev.selvedge.agent.tui.Screen.line;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** A list to choose from, which typing narrows. */
final class Picker {
  private static final int MOST_ROWS = 12;

  record Choice(String value, String detail) {}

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
    List<String> words = List.of(wanted.toLowerCase(Locale.ROOT).split(" +", -1));
    Stream<Choice> matching =
        choices.stream()
            .filter(
                choice ->
                    words.stream()
                        .allMatch(
                            (choice.value() + " " + choice.detail()).toLowerCase(Locale.ROOT)
                                ::contains))
            .sorted(
                Comparator.comparing(
                    choice -> !choice.value().regionMatches(true, 0, wanted, 0, wanted.length())));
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
