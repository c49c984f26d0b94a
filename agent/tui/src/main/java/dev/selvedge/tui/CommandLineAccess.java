package dev.selvedge.tui;

import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.api.View;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;

/** What the terminal UI needs of the program around it. */
public interface CommandLineAccess {
  /** Lays a view out in lines of this width. */
  String layOut(View view, int columns);

  /**
   * Runs a {@code selvedge} command line, which an interrupt ends.
   *
   * @param in its standard input
   * @param printed takes its output in whole lines, as they come
   */
  void run(List<String> words, int columns, InputStream in, Consumer<String> printed);

  /**
   * Opens the UI in another profile, which uses {@code model} unless it has its own.
   *
   * @throws dev.selvedge.api.ToolError if no conversation can be held there
   */
  TerminalChat openProfile(
      String profile, Screen screen, ConversationOptions opening, String model);
}
