package dev.selvedge.server.access;

import dev.selvedge.formats.text.RandomTokens;

/** Makes secrets. They hold 256 random bits, so a plain hash is enough to store one by. */
public final class TokenGenerator {

  private TokenGenerator() {}

  /** The prefix is one that the redactor knows, so no secret of ours survives in stored text. */
  public static String next() {
    return "slv_" + RandomTokens.token();
  }

  /** A name that nobody else will pick. It is no secret. */
  public static String name(String prefix) {
    return prefix + RandomTokens.hex(8);
  }
}
