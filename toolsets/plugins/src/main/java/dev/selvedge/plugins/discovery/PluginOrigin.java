package dev.selvedge.plugins.discovery;

/** Where a plugin was found. Of two with one name, the earlier here is used. */
public enum PluginOrigin {
  HOME,

  EXTERNAL,
  PIP,
  PROJECT
}
