package dev.selvedge.plugins.manifest;

import dev.selvedge.formats.json.Shape;

/** How a plugin does its work. */
public enum Kind {
  SKILL,
  TOOL_SERVER,
  SCRIPT,
  HERMES;

  /** As manifests write it. */
  public String label() {
    return Shape.nameOf(this).replace('_', '-');
  }
}
