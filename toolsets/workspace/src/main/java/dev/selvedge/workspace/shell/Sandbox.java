package dev.selvedge.workspace.shell;

import dev.selvedge.workspace.access.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A way to run a command with no network, and only the files that its boundary allows. */
public sealed interface Sandbox permits Bubblewrap, Seatbelt, Sandbox.Missing {
  /** There is none that works here, for this reason. */
  record Missing(String reason) implements Sandbox {
    @Override
    public String name() {
      return "none";
    }

    @Override
    public List<String> prefix(Workspace workspace, Path folder, Map<String, String> variables) {
      throw new IllegalStateException(reason);
    }
  }

  String name();

  /**
   * The words that go before a command. It also points {@code variables} at the temporary folder.
   */
  List<String> prefix(Workspace workspace, Path folder, Map<String, String> variables);
}
