package dev.selvedge.agent.tui;

import static dev.selvedge.agent.tui.Screen.line;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.loop.Journal;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Shape;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jline.utils.AttributedString;

/** Shows the end of the agent's log, and follows it. */
final class LogView {
  private static final int TAIL_BYTES = 64 << 10;

  private static final List<Journal.Level> LEVELS =
      List.of(Journal.Level.ERROR, Journal.Level.WARN, Journal.Level.INFO, Journal.Level.DEBUG);

  private LogView() {}

  /** Returns when the person leaves it; {@code setLevel} saves a level that they pick. */
  static void open(
      Screen screen, Path file, Journal.Level start, Consumer<Journal.Level> setLevel) {
    Journal.Level level = start;
    boolean follows = true;
    List<String> entries = List.of();
    int back = 0;
    for (int key = Screen.NOTHING;
        !Set.of((int) 'q', Screen.ESCAPE, Screen.INTERRUPT, Screen.ENDED).contains(key);
        key = screen.key()) {
      if (key >= '1' && key < '1' + LEVELS.size()) {
        level = LEVELS.get(key - '1');
        setLevel.accept(level);
      }
      follows = key == 'f' ? !follows : follows && key != Screen.UP;
      entries = follows ? tail(file) : entries;
      List<AttributedString> lines = new ArrayList<>();
      for (String entry : entries) {
        for (Journal.Level each : EnumSet.range(Journal.Level.ERROR, level)) {
          if (entry.startsWith(each + " ", entry.indexOf(' ') + 1)) {
            lines.add(
                line(
                    each == Journal.Level.ERROR
                        ? Screen.BAD
                        : each == Journal.Level.WARN ? Screen.WARNING : Screen.PLAIN,
                    entry));
          }
        }
      }
      int rows = screen.height() - 2;
      back =
          follows
              ? 0
              : Math.clamp(
                  back + (key == Screen.UP ? 1L : key == Screen.DOWN ? -1L : 0L),
                  0,
                  Math.max(0, lines.size() - rows));
      lines.subList(lines.size() - back, lines.size()).clear();
      lines.add(
          line(
              Screen.FAINT,
              Shape.nameOf(level)
                  + (follows ? ", following" : ", paused")
                  + " · 1-4 level · f follow · ↑↓ scroll · q leaves"));
      screen.show(lines);
    }
    screen.show(List.of());
  }

  private static List<String> tail(Path file) {
    try (InputStream stream = Files.newInputStream(file)) {
      stream.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
      return new String(stream.readAllBytes(), UTF_8).lines().toList();
    } catch (NoSuchFileException | EOFException _) {
      return List.of();
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }
}
