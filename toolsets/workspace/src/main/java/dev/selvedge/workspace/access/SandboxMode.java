package dev.selvedge.workspace.access;

import dev.selvedge.formats.json.JsonShape;

/** How far a conversation's commands are confined. */
public enum SandboxMode {
  /** Nothing in the workspace may change, by a command or by a file tool. */
  READ_ONLY,
  WORKSPACE_WRITE,
  /** No sandbox, so each command needs the person's consent. */
  OFF;

  public String label() {
    return JsonShape.nameOf(this).replace('_', '-');
  }
}
