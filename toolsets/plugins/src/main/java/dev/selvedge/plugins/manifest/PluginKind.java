package dev.selvedge.plugins.manifest;

import dev.selvedge.formats.json.JsonShape;

/** How a plugin does its work. */
public enum PluginKind {
  SKILL,
  TOOL_SERVER,
  SCRIPT,
  HERMES;

  /** As manifests write it. */
  public String label() {
    return JsonShape.nameOf(this).replace('_', '-');
  }
}
