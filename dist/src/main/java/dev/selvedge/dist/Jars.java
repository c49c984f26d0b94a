package dev.selvedge.dist;

import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Copies jars without native debug symbols, and without the native libraries that are not wanted.
 */
final class Jars {
  private static final Pattern NATIVE = Pattern.compile(".*\\.(so|dll|dylib|jnilib)(_\\w+)?");
  private static final Pattern SYMBOLS = Pattern.compile(".*(\\.pdb|\\.dSYM/.*)");

  private Jars() {}

  static void trim(Path jar, Path copy, Predicate<String> wanted) throws IOException {
    try (ZipFile in = ZipFile.builder().setPath(jar).get()) {
      List<String> names =
          Collections.list(in.getEntries()).stream().map(ZipArchiveEntry::getName).toList();
      List<String> libraries = names.stream().filter(Jars::isNative).toList();
      if (!libraries.isEmpty() && libraries.stream().noneMatch(wanted)) {
        throw ToolError.invalid(
            jar.getFileName()
                + " has no native library for this platform, unless by a spelling that Platform"
                + " must learn: "
                + libraries);
      }
      Predicate<String> kept =
          name -> !SYMBOLS.matcher(name).matches() && (!isNative(name) || wanted.test(name));
      if (names.stream().allMatch(kept)) {
        Files.copy(jar, copy);
        return;
      }
      try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(copy)) {
        in.copyRawEntries(out, entry -> kept.test(entry.getName()));
      }
    }
  }

  private static boolean isNative(String name) {
    return NATIVE.matcher(name).matches() && !SYMBOLS.matcher(name).matches();
  }
}
