package dev.selvedge.sources;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One thing in a source, at a relative path with {@code /} between its parts. */
public sealed interface Entry {
  /** The largest file whose bytes a reader keeps. */
  long MAX_BYTES = 128L << 20;

  String path();

  /** The same thing under another path. */
  Entry at(String other);

  /** Reads a file's bytes when they are needed. */
  @FunctionalInterface
  interface Content {
    byte[] read() throws IOException;
  }

  /** The commit that a dump gives for one file. */
  record Claim(@Nullable String commit) {}

  /**
   * An ordinary file.
   *
   * @param claim what a dump says of it
   */
  record File(String path, long size, boolean executable, @Nullable Claim claim, Content content)
      implements Entry {
    @Override
    public File at(String other) {
      return new File(other, size, executable, claim, content);
    }
  }

  /** A symbolic link, which is only ever followed within the source's own listing. */
  record Link(String path, String target) implements Entry {
    @Override
    public Link at(String other) {
      return new Link(other, target);
    }
  }
}
