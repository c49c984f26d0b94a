package dev.selvedge.runtime.profile;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.runtime.home.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The profiles' folders. Each appears, moves and goes in one step, so a kill leaves none half made.
 *
 * @param active the home of this process
 */
record Profiles(Environment environment, Home active) {
  Home existing(String name) {
    Home home = Home.locate(environment, name);
    List<String> names = Home.profiles(environment);
    if (!names.contains(name)) {
      throw ToolError.notFound(
          "There is no profile '"
              + name
              + "'."
              + DidYouMean.suggest(name, names)
              + " `selvedge profile list` lists them.");
    }
    return home;
  }

  String nameOrActive(@Nullable String name) {
    if (name != null) {
      existing(name);
      return name;
    }
    return active.equals(root())
        ? Home.DEFAULT_PROFILE
        : String.valueOf(active.folder().getFileName());
  }

  /** Fills a home that nobody sees yet, and then gives it its name. */
  void create(String name, Consumer<Home> fill) {
    Home target = vacant(name);
    Home draft = new Home(aside(target));
    try (ProcessLock _ = lock()) {
      fill(draft, target, fill);
    }
  }

  private static void fill(Home draft, Home target, Consumer<Home> fill) {
    try {
      draft.create();
      fill.accept(draft);
      move(draft.folder(), target.folder());
    } finally {
      Folders.delete(draft.folder());
    }
  }

  /**
   * {@code follow} brings along what names the profile. Until it has, the old name leads to the
   * new.
   */
  void rename(String name, String newName, Runnable follow) {
    Path from = idle(name, "renamed").folder();
    Path to = vacant(newName).folder();
    AtomicFile.write(Home.renameNote(environment, name), newName);
    move(from, to);
    follow.run();
    if (Home.savedProfile(environment).equals(name)) {
      Home.choose(environment, newName);
    }
    Folders.delete(Home.renameNote(environment, name));
  }

  void delete(String name) {
    Home home = idle(name, "deleted");
    if (Home.savedProfile(environment).equals(name)) {
      Home.choose(environment, Home.DEFAULT_PROFILE);
    }
    Path gone = aside(home);
    try (ProcessLock _ = lock()) {
      Folders.delete(Home.renameNote(environment, name));
      move(home.folder(), gone);
      Folders.delete(gone);
    }
  }

  /** Whoever holds this knows that any draft was left by a kill, secrets and all. */
  private ProcessLock lock() {
    root().create();
    Path folder = root().folder().resolve("profiles");
    ProcessLock lock =
        ProcessLock.acquire(
            folder.resolveSibling("profiles.lock"),
            "Waiting for another profile command",
            Progress.NONE);
    try {
      Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
          .filter(name -> name.matches("\\.draft-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"))
          .forEach(name -> Folders.delete(folder.resolve(name)));
      return lock;
    } catch (ToolError e) {
      lock.close();
      throw e;
    }
  }

  /** A profile whose folder may be moved. */
  Home idle(String name, String doing) {
    Home home = existing(name);
    if (home.equals(root())) {
      throw ToolError.invalid(
          "The profile 'default' is the home that holds the others, so it cannot be "
              + doing
              + ".");
    }
    if (isInUse(home)) {
      throw ToolError.conflict(
          "The profile '"
              + name
              + "' is in use, so it cannot be "
              + doing
              + ". End its agents, servers and applications, and run this with --profile default.");
    }
    return home;
  }

  /** SQLite holds a lock on its file for as long as it has it open. */
  private boolean isInUse(Home home) {
    if (!Files.exists(Path.of(home.databaseFile() + "-wal"))) {
      return false;
    }
    // Closing a channel would drop this process's own locks on the file.
    if (home.equals(active)) {
      return true;
    }
    try (FileChannel channel = FileChannel.open(home.databaseFile(), StandardOpenOption.WRITE)) {
      return channel.tryLock() == null;
    } catch (IOException e) {
      throw ToolError.io("look at " + home.databaseFile(), e);
    }
  }

  /** Letter case does not tell folders apart on every disk. */
  private Home vacant(String name) {
    Home.locate(environment, name);
    Folders.delete(Home.renameNote(environment, name));
    Home home = Home.locate(environment, name);
    if (Home.profiles(environment).stream().anyMatch(name::equalsIgnoreCase)) {
      throw ToolError.conflict("There is a profile '" + name + "' already. Choose another name.");
    }
    return home;
  }

  private Home root() {
    return Home.locate(environment, Home.DEFAULT_PROFILE);
  }

  private static Path aside(Home home) {
    return home.folder().resolveSibling(".draft-" + UUID.randomUUID());
  }

  private static void move(Path from, Path to) {
    try {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw ToolError.io("move " + from + " to " + to, e);
    }
  }
}
