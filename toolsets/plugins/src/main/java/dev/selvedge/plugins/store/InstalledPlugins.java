package dev.selvedge.plugins.store;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * What the user has installed, trusted and switched on. It is a file, so that listing tools opens
 * no database, and writing it is the moment at which an install or removal takes place.
 */
public final class InstalledPlugins {
  private static final int VERSION = 1;

  /**
   * The user's word on one plugin.
   *
   * @param variables passed to it besides those that it declares
   * @param generation rises with each choice, which makes every process start the plugin afresh
   */
  public record Choice(boolean enabled, List<String> variables, long generation) {}

  /**
   * The whole file.
   *
   * @param installed by name
   * @param trusted plugins that stay where they were found, by folder
   */
  public record Contents(
      int version,
      Map<String, AcceptedVersion> installed,
      Map<String, AcceptedVersion> trusted,
      Map<String, Choice> choices) {
    public void choose(String name, boolean enabled, @Nullable List<String> variables) {
      Choice before = choices.getOrDefault(name, new Choice(true, List.of(), 0));
      choices.put(
          name,
          new Choice(
              enabled, requireNonNullElse(variables, before.variables()), before.generation() + 1));
    }
  }

  private final PluginPaths places;

  public InstalledPlugins(PluginPaths places) {
    this.places = places;
  }

  public Contents read() {
    if (!Files.exists(places.ledger())) {
      return new Contents(VERSION, Map.of(), Map.of(), Map.of());
    }
    try {
      JsonNode tree = Json.parse(Texts.read(places.ledger(), 64 << 20), "It");
      if (tree.path("version").asInt(0) > VERSION) {
        throw ToolError.conflict(
            places.ledger() + " was written by a newer Selvedge. Upgrade this one.");
      }
      return Binder.TOLERANT.bind(tree, Contents.class, "");
    } catch (ToolError e) {
      throw e.code() != ErrorCode.VALIDATION
          ? e
          : new ToolError(
              ErrorCode.STORAGE,
              places.ledger()
                  + " is damaged. Restore it, or delete it and accept each plugin again with"
                  + " `selvedge plugins trust`. "
                  + e.getMessage(),
              e);
    }
  }

  /** Changes the contents, and any folders with them, while no other process does. */
  public void change(Consumer<Contents> edit) {
    try (ProcessLock _ =
        ProcessLock.acquire(
            places.lock(), "Waiting for another change to plugins", Progress.NONE)) {
      settle();
      try {
        Contents now = read();
        Contents next =
            new Contents(
                VERSION,
                new TreeMap<>(now.installed()),
                new TreeMap<>(now.trusted()),
                new TreeMap<>(now.choices()));
        edit.accept(next);
        AtomicFile.write(places.ledger(), Json.pretty(next) + "\n");
      } finally {
        settle();
      }
    }
  }

  /**
   * Within a {@link #change}: puts a folder, or nothing, in the place of an installed plugin. An
   * old one that holds anything but what was installed is kept, and the user is told where.
   */
  public void replace(String name, @Nullable Path staged) {
    Path target = places.installed(name);
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      Path previous = Folders.createPrivate(places.previous()).resolve(name);
      if (!Files.isSymbolicLink(target) && !isAsInstalled(name)) {
        AtomicFile.write(keepMark(previous), "");
      }
      move(target, previous);
    }
    if (staged != null) {
      move(staged, target);
    }
  }

  /** Waits out a change that is under way, or undoes one that a kill cut short. */
  public void recover() {
    if (Files.exists(places.previous())) {
      try (ProcessLock _ = ProcessLock.acquire(places.lock(), "Waiting", Progress.NONE)) {
        settle();
      }
    }
  }

  /** The version that the ledger names stays, and the other goes. */
  private void settle() {
    for (Path previous : PluginPaths.foldersIn(places.previous())) {
      String name = String.valueOf(previous.getFileName());
      AcceptedVersion stamp = read().installed().get(name);
      if (stamp != null && !holds(places.installed(name), stamp)) {
        Folders.delete(places.installed(name));
        move(previous, places.installed(name));
      } else if (Files.exists(keepMark(previous))) {
        Path kept = Folders.createPrivate(places.kept()).resolve(name + "-" + RandomTokens.hex(4));
        move(previous, kept);
        LoggerFactory.getLogger(InstalledPlugins.class)
            .warn(
                "The old '{}' held files that were not installed with it, so it is kept in {}",
                name,
                kept);
      }
    }
    Folders.delete(places.previous());
  }

  private boolean isAsInstalled(String name) {
    Path folder = places.installed(name);
    AcceptedVersion stamp = read().installed().get(name);
    try {
      // One that was trusted where it lies has itself as its source, and no other copy.
      return stamp != null
          && !stamp.source().equals(folder.toString())
          && !Files.exists(folder.resolve(".git"))
          && holds(folder, stamp);
    } catch (ToolError _) {
      return false;
    }
  }

  private static Path keepMark(Path previous) {
    return previous.resolveSibling("." + previous.getFileName() + ".keep");
  }

  private static boolean holds(Path folder, AcceptedVersion stamp) {
    return Files.isDirectory(folder) && stamp.differences(PluginFiles.hashesOf(folder)).isEmpty();
  }

  private static void move(Path from, Path to) {
    try {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw ToolError.io("move " + from + " to " + to, e);
    }
  }
}
