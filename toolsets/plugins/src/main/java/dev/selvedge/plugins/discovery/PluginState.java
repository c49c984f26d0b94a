package dev.selvedge.plugins.discovery;

/** Whether a plugin may run, and if not, why. */
public enum PluginState {
  AVAILABLE,
  DISABLED,
  UNTRUSTED,
  TAMPERED,
  PLATFORM_EXCLUDED,
  SETUP_NEEDED,
  UNSUPPORTED,
  ERROR
}
