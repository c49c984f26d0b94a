package dev.selvedge.server.access;

import dev.selvedge.formats.text.Unguessable;

/** Makes secrets. They hold 256 random bits, so a plain hash is enough to store one by. */
public final class Tokens {

  private Tokens() {}

  /** The prefix is one that the redactor knows, so no secret of ours survives in stored text. */
  public static String next() {
    return "slv_" + Unguessable.token();
  }

  /** A name that nobody else will pick. It is no secret. */
  public static String name(String prefix) {
    return prefix + Unguessable.hex(8);
  }
}
