package dev.selvedge.plugins.discovery;

/** Where a plugin was found. Of two with one name, the earlier here is used. */
public enum Origin {
  HOME,

  EXTERNAL,
  PIP,
  PROJECT
}
