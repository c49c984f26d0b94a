package dev.selvedge.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads files that ship inside the program. A missing one is a fault of the build. */
public final class Resources {
  private Resources() {}

  public static byte[] bytes(Class<?> owner, String path) {
    try (InputStream stream = owner.getResourceAsStream(path)) {
      return requireNonNull(stream, path + " is not in this build").readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Class<?> owner, String path) {
    return new String(bytes(owner, path), UTF_8);
  }
}
