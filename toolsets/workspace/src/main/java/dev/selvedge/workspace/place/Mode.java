package dev.selvedge.workspace.place;

import dev.selvedge.formats.json.Shape;

/** How far a conversation's commands are confined. */
public enum Mode {
  /** Nothing in the workspace may change, by a command or by a file tool. */
  READ_ONLY,
  WORKSPACE_WRITE,
  /** No sandbox, so each command needs the person's consent. */
  OFF;

  public String label() {
    return Shape.nameOf(this).replace('_', '-');
  }
}
