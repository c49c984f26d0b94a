package dev.selvedge.runtime.backup;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.runtime.home.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;

/** Backups of what restores have replaced. They stay until the user deletes them. */
public record PreRestoreBackups(Home home) {
  static final String FOLDER = "replaced";

  public List<Path> all() {
    Path folder = home.folder().resolve(FOLDER);
    return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
        .sorted()
        .map(folder::resolve)
        .toList();
  }

  Path vacant(Instant now) {
    String name =
        "selvedge-"
            + DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss").format(now.atOffset(ZoneOffset.UTC));
    Path file = home.folder().resolve(FOLDER).resolve(name + ".zip");
    for (int number = 2; Files.exists(file); number++) {
      file = file.resolveSibling(name + "-" + number + ".zip");
    }
    return file;
  }
}
