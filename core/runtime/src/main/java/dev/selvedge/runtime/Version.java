package dev.selvedge.runtime;

import dev.selvedge.api.Resources;

/** The version of this program. */
public final class Version {
  public static final String CURRENT = Resources.text(Version.class, "version.txt").strip();

  private Version() {}
}
