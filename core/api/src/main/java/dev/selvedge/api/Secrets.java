package dev.selvedge.api;

import java.util.Optional;

/** Secrets, which everything else refers to by name. No tool returns a value from here. */
public interface Secrets {
  /**
   * The value in {@code SELVEDGE_SECRET_<NAME>} or else the home's encrypted store. A name written
   * {@code env:VARIABLE} reads that variable instead.
   */
  Optional<String> find(String name);

  void put(String name, String value);

  /** Returns whether there was one to delete. */
  boolean delete(String name);

  /** Encrypts text with the home's key, so that it opens only for the same {@code purpose}. */
  String seal(String purpose, String text);

  /** Empty if the text was not sealed by this home for this purpose, or has been changed. */
  Optional<String> unseal(String purpose, String sealed);

  /** A keyed hash: equal for equal texts, and useless for guessing them without the home's key. */
  String fingerprint(String purpose, String text);

  default String require(String name) {
    String remedy =
        name.startsWith("env:")
            ? "Set that environment variable."
            : "Set it with `selvedge secret set " + name + "`.";
    return find(name)
        .orElseThrow(() -> ToolError.notFound("The secret '" + name + "' is not set. " + remedy));
  }
}
