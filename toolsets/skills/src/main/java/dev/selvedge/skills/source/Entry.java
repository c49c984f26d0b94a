package dev.selvedge.skills.source;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One thing in a source, at a relative path with {@code /} between its parts. */
public sealed interface Entry {
  String path();

  /** Reads a file's bytes when they are needed. */
  @FunctionalInterface
  interface Content {
    byte[] read() throws IOException;
  }

  /**
   * An ordinary file.
   *
   * @param commit the commit that a dump gives for this file
   */
  record File(String path, long size, boolean executable, @Nullable String commit, Content content)
      implements Entry {
    File at(String other) {
      return new File(other, size, executable, commit, content);
    }
  }

  /** A symbolic link, which is only ever followed within the source's own listing. */
  record Link(String path, String target) implements Entry {}
}
