package dev.selvedge.dist;

import dev.selvedge.api.ToolError;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** A system and processor that every native library of ours is built for. */
enum Platform {
  LINUX_X64("linux", "x64"),
  LINUX_ARM64("linux", "arm64"),
  MACOS_ARM64("darwin", "arm64");

  private static final Pattern SEPARATOR = Pattern.compile("[/_.-]");

  /** As npm calls it. */
  final String system;

  /** As npm calls it. */
  final String processor;

  Platform(String system, String processor) {
    this.system = system;
    this.processor = processor;
  }

  static Platform current() {
    String here = System.getProperty("os.name") + "/" + System.getProperty("os.arch");
    for (Platform platform : values()) {
      if (platform.isNamedIn(here.replace(' ', '/'))) {
        return platform;
      }
    }
    throw ToolError.invalid(
        "There is no package for "
            + here
            + ", since some native libraries are not built for it. Run ./selvedge from a"
            + " checkout.");
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Reads a path such as {@code native/Linux/x86_64/a.so}; each library has its own spelling. */
  boolean isNamedIn(String path) {
    List<String> words =
        List.of(SEPARATOR.split(path.toLowerCase(Locale.ROOT).replace("x86_64", "x64"), -1));
    Set<String> systems =
        system.equals("linux") ? Set.of("linux") : Set.of("darwin", "mac", "macos", "osx");
    Set<String> processors =
        processor.equals("x64") ? Set.of("x64", "amd64") : Set.of("arm64", "aarch64");
    return !Collections.disjoint(words, systems)
        && !Collections.disjoint(words, processors)
        && Collections.disjoint(words, Set.of("musl", "android"));
  }
}
