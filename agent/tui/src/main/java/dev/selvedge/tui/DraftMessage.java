package dev.selvedge.tui;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jline.utils.AttributedString;

/** The message that the person is typing while work goes on. No question takes it for an answer. */
final class DraftMessage {
  private final Screen screen;
  private final StringBuilder text = new StringBuilder();
  private final List<String> kept = new ArrayList<>();
  private Consumer<String> reader = this::keep;

  DraftMessage(Screen screen) {
    this.screen = screen;
  }

  /** Says who gets each line that is entered from now on. */
  void sendTo(Consumer<String> next) {
    reader = next;
  }

  /** Holds a line that nobody could take, for the next message. */
  void keep(String line) {
    kept.add(line);
  }

  /** Hands on a line as if it had been entered. */
  void send(String line) {
    reader.accept(line);
  }

  void type(int key) {
    if (key == Screen.NEW_LINE || key == '\t') {
      text.append(key == '\t' ? '\t' : '\n');
    } else if (key != Screen.ENTER) {
      Screen.edit(text, key);
    } else if (line().endsWith("\\")) {
      text.setCharAt(text.length() - 1, '\n');
    } else if (!isBlank()) {
      screen.print(Screen.CODE, "› " + text);
      reader.accept(takeLine());
    }
  }

  boolean isBlank() {
    return line().isBlank();
  }

  String line() {
    return text.toString();
  }

  String takeLine() {
    String line = line();
    text.setLength(0);
    return line;
  }

  /** All that was typed and reached nobody. */
  String takeAll() {
    Optional.of(takeLine()).filter(line -> !line.isEmpty()).ifPresent(kept::add);
    String all = String.join("\n", kept);
    kept.clear();
    return all;
  }

  List<AttributedString> lines() {
    String end = text.substring(Math.max(0, text.length() - screen.width() + 4));
    return end.isEmpty()
        ? List.of()
        : List.of(Screen.join(Screen.line(Screen.CODE, "› "), Screen.line(Screen.PLAIN, end)));
  }
}
