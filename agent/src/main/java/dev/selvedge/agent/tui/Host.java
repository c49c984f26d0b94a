package dev.selvedge.agent.tui;

import dev.selvedge.api.View;
import java.util.List;

/** What the terminal UI needs of the program around it. */
public interface Host {
  /** Lays a view out in lines of this width. */
  String layOut(View view, int columns);

  /** Runs a {@code selvedge} command line, and returns what it printed. */
  String run(List<String> words, int columns);
}
