package dev.selvedge.plugins.store;

/** How far a plugin's source is trusted. The source decides it, and never the plugin. */
public enum TrustLevel {
  OFFICIAL,
  TRUSTED,
  COMMUNITY,
  UNVERIFIED
}
