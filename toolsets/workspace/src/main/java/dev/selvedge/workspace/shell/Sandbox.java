package dev.selvedge.workspace.shell;

import dev.selvedge.workspace.access.GitAccess;
import dev.selvedge.workspace.access.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A way to run a command with only the files that its boundary allows. */
public sealed interface Sandbox permits Bubblewrap, Seatbelt, Sandbox.Missing {
  /** There is none that works here, for this reason. */
  record Missing(String reason) implements Sandbox {
    @Override
    public String name() {
      return "none";
    }

    @Override
    public List<String> prefix(Confinement confinement, Map<String, String> variables) {
      throw new IllegalStateException(reason);
    }
  }

  /**
   * How one command is to be confined.
   *
   * @param sharesNetwork whether it is started inside its conversation's network, and keeps that
   */
  record Confinement(Workspace workspace, Path folder, GitAccess git, boolean sharesNetwork) {}

  String name();

  /** Where commands find the workspace's package cache. */
  default Path cacheOf(Workspace workspace) {
    return workspace.packageCache();
  }

  /**
   * The words that go before a command. It also points {@code variables} at the temporary folder.
   */
  List<String> prefix(Confinement confinement, Map<String, String> variables);
}
