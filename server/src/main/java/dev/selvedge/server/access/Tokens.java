package dev.selvedge.server.access;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** Makes secrets. They hold 256 random bits, so a plain hash is enough to store one by. */
public final class Tokens {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Tokens() {}

  /** The prefix is one that the redactor knows, so no secret of ours survives in stored text. */
  public static String next() {
    return "slv_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes(32));
  }

  /** A name that nobody else will pick. It is no secret. */
  public static String name(String prefix) {
    return prefix + HexFormat.of().formatHex(bytes(8));
  }

  private static byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
