package dev.selvedge.apps.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts programs in a session of their own, so that they outlive their starter and its terminal.
 */
final class DetachedProcesses {
  private DetachedProcesses() {}

  static List<String> shell(String script, List<String> arguments) {
    List<String> prefix =
        Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(path -> Files.isExecutable(Path.of(path)))
            .findFirst()
            .map(List::of)
            .orElse(List.of("/usr/bin/perl", "-MPOSIX", "-e", "setsid; exec @ARGV"));
    return Stream.of(prefix, List.of("/bin/sh", "-c", script, "selvedge"), arguments)
        .flatMap(List::stream)
        .toList();
  }
}
