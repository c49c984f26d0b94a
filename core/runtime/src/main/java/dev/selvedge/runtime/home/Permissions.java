package dev.selvedge.runtime.home;

import dev.selvedge.api.Environment;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Keeps other users out of a home, whoever made its folder and with whatever mode. */
public final class Permissions {
  private static final int OTHERS = 0b000_111_111;
  private static final int STICKY = 0b001_000_000_000;
  private static final int MODE = 0b111_111_111_111;

  private Permissions() {}

  /** For a home that is about to be used. SQLite gives its log the mode of the database's file. */
  public static void prepare(Home home, Environment environment) {
    if (isOpenToOthers(home.folder())) {
      close(home, environment);
    }
  }

  /** As {@link #prepare}, but only for a folder that has been used as a home. */
  public static void restrict(Home home, Environment environment) {
    if (Files.exists(home.databaseFile()) || Files.exists(home.settingsFile())) {
      prepare(home, environment);
    }
  }

  public static boolean isOpenToOthers(Path path) {
    try {
      return Folders.hasPosixPermissions(path) && (modeOf(path) & OTHERS) != 0;
    } catch (IOException _) {
      return false;
    }
  }

  private static void close(Home home, Environment environment) {
    try {
      if (!isShared(home.folder(), environment)) {
        closeOne(home.folder());
      } else if (!Files.exists(home.databaseFile())) {
        Files.createFile(
            home.databaseFile(),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      for (String suffix : List.of("", "-wal", "-shm")) {
        closeOne(Path.of(home.databaseFile() + suffix));
      }
      closeOne(home.folder().resolve(Home.KEY_FILE));
    } catch (IOException _) {
      // It is another user's, or on a read-only disk. Doctor says so.
    }
  }

  private static void closeOne(Path path) throws IOException {
    if (isOpenToOthers(path)) {
      Files.setAttribute(path, "unix:mode", modeOf(path) & MODE & ~OTHERS);
    }
  }

  /** Such as /tmp or the user's own folder, which others may have good reason to enter. */
  private static boolean isShared(Path folder, Environment environment) throws IOException {
    return (modeOf(folder) & STICKY) != 0 || environment.userHome().startsWith(folder);
  }

  private static int modeOf(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode");
  }
}
