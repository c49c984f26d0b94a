package dev.selvedge.io.file;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Where native libraries are unpacked, once: outside the home, so that all homes share them. Left
 * to itself, each library copies itself to the temporary folder at every start, and a kill leaves
 * that copy behind.
 */
public final class NativeCache {
  private NativeCache() {}

  public static Path in(Environment environment) {
    return environment
        .resolve(environment.variable("XDG_CACHE_HOME").orElse("~/.cache"))
        .resolve("selvedge/native");
  }

  /** Copies a resource to a file that is not there yet. False if there is no such resource. */
  public static boolean unpack(Supplier<String> resource, Path file) {
    if (Files.exists(file)) {
      return true;
    }
    try (InputStream packed = NativeCache.class.getResourceAsStream(resource.get())) {
      if (packed != null) {
        Folders.createPrivate(requireNonNull(file.getParent()));
        AtomicFile.write(file, packed::transferTo);
      }
      return packed != null;
    } catch (IOException e) {
      throw ToolError.io("unpack " + file, e);
    }
  }

  /** Such as {@code linux-x64} or {@code osx-aarch64}. */
  public static String platform() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch", "");
    return (system.contains("mac") ? "osx" : system.startsWith("windows") ? "win" : system)
        + "-"
        + (processor.equals("amd64") || processor.equals("x86_64") ? "x64" : processor);
  }
}
