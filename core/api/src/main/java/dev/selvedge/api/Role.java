package dev.selvedge.api;

import java.util.Locale;

/** How far a caller is trusted. Each role includes those before it. */
public enum Role {
  READER,
  OPERATOR,
  ADMIN;

  public boolean includes(Role needed) {
    return compareTo(needed) >= 0;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
