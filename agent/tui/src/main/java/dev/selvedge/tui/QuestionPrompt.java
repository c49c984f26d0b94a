package dev.selvedge.tui;

import static dev.selvedge.tui.Screen.join;
import static dev.selvedge.tui.Screen.line;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jline.utils.AttributedString;

/**
 * A question that may appear while the person is typing something else. It opens only after a pause
 * in the typing, and until then every key belongs to the {@link DraftMessage}.
 */
record QuestionPrompt(Screen screen, DraftMessage draft) {
  private static final Duration PAUSE = Duration.ofMillis(600);
  private static final int MOST_ROWS = 12;

  /**
   * Answered by the arrow keys and Enter, or by a choice's whole name typed on an empty line. Other
   * words are a message, and leave the question open. Empty if the person leaves it.
   */
  Optional<String> choose(String title, List<Picker.Choice> choices) {
    return choose(title, choices, false);
  }

  /** As {@link #choose}, where other words end the question and are the answer. */
  Optional<String> chooseOrSay(String title, List<Picker.Choice> choices) {
    return choose(title, choices, true);
  }

  private Optional<String> choose(String title, List<Picker.Choice> choices, boolean wordsAnswer) {
    try {
      while (awaitPause(false)) {
        boolean mayName = draft.isBlank();
        boolean moved = false;
        int position = 0;
        while (true) {
          screen.show(lines(title, choices, position));
          int key = screen.key();
          if (Screen.leaves(key)) {
            return Optional.empty();
          } else if (key == Screen.UP || key == Screen.DOWN) {
            position = Math.clamp(position + (key == Screen.UP ? -1 : 1), 0, choices.size() - 1);
            moved = true;
          } else if (key == Screen.ENTER) {
            if (moved || (mayName && draft.isBlank())) {
              return Optional.of(choices.get(position).value());
            }
            Optional<String> named = named(choices, draft.line().strip());
            if (mayName && named.isPresent()) {
              draft.takeLine();
              return named;
            }
            screen.show(List.of());
            if (wordsAnswer && !draft.isBlank() && named.isEmpty()) {
              screen.print(Screen.CODE, "› " + draft.line());
              return Optional.of(draft.takeLine());
            }
            draft.type(key);
            break;
          } else if (key >= 0 || key == Screen.NEW_LINE) {
            draft.type(key);
            mayName |= draft.isBlank();
            moved = false;
            position = 0;
          }
        }
      }
      return Optional.empty();
    } finally {
      screen.show(List.of());
    }
  }

  /** For an answer in the person's own words, which waits until any message is sent or erased. */
  Optional<String> type(Supplier<Optional<String>> reading) {
    try {
      return awaitPause(true) ? reading.get() : Optional.empty();
    } finally {
      screen.show(List.of());
    }
  }

  /** False if the person leaves instead. */
  private boolean awaitPause(boolean onEmptyLine) {
    long lastKey = System.nanoTime();
    while (System.nanoTime() - lastKey < PAUSE.toNanos() || (onEmptyLine && !draft.isBlank())) {
      List<AttributedString> lines = new ArrayList<>(draft.lines());
      if (onEmptyLine && !lines.isEmpty()) {
        lines.addFirst(line(Screen.FAINT, "Send or erase your message, to answer."));
      }
      screen.show(lines);
      int key = screen.key();
      if (Screen.leaves(key)) {
        return false;
      }
      if (key != Screen.NOTHING) {
        draft.type(key);
        lastKey = System.nanoTime();
      }
    }
    return true;
  }

  private static Optional<String> named(List<Picker.Choice> choices, String typed) {
    String word = typed.equalsIgnoreCase("y") ? "yes" : typed.equalsIgnoreCase("n") ? "no" : typed;
    return choices.stream().map(Picker.Choice::value).filter(word::equalsIgnoreCase).findFirst();
  }

  private List<AttributedString> lines(String title, List<Picker.Choice> choices, int position) {
    List<AttributedString> lines = new ArrayList<>(List.of(line(Screen.STRONG, title)));
    int rows = Math.min(MOST_ROWS, screen.height() - 4);
    int first = Math.max(0, position - rows + 1);
    for (int i = first; i < Math.min(choices.size(), first + rows); i++) {
      Picker.Choice choice = choices.get(i);
      lines.add(
          join(
              line(
                  i == position ? Screen.CODE.bold() : Screen.PLAIN,
                  (i == position ? "› " : "  ") + choice.value()),
              line(Screen.FAINT, "  " + choice.detail())));
    }
    lines.add(
        line(Screen.FAINT, "↑↓ move · Enter chooses · Esc leaves · other words are a message"));
    lines.addAll(draft.lines());
    return lines;
  }
}
