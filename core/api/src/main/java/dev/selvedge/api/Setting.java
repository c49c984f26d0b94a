package dev.selvedge.api;

import java.util.Locale;

/**
 * One entry of {@code config.yaml}.
 *
 * @param key a dotted path such as {@code skills.github_url}
 * @param type a text, number, boolean, enum or record class
 */
public record Setting<T>(String key, Class<T> type, T fallback, String description) {
  /** The environment variable that overrides the file. */
  public String variable() {
    return "SELVEDGE_" + key.replace('.', '_').toUpperCase(Locale.ROOT);
  }
}
