package dev.selvedge.plugins.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The layout of the home's plugins folder. No plugin's name starts with a dot. */
public record PluginPaths(Path root) {
  public Path installed(String name) {
    return root.resolve(name);
  }

  /** The folder that a plugin may write in. */
  public Path data(String name) {
    return root.resolve(".data").resolve(name);
  }

  /** The same while it serves a chat; an empty one stands for the home's owner. */
  public Path data(String name, String chat) {
    return chat.isEmpty() ? data(name) : chatData(name).resolve(chat);
  }

  public Path chatData(String name) {
    return data(".chats").resolve(name);
  }

  public Path quarantine() {
    return root.resolve(".quarantine");
  }

  /** Where a version waits while another takes its place. */
  public Path previous() {
    return root.resolve(".previous");
  }

  /** Where a replaced version stays for good if it holds work that is not in its source. */
  public Path kept() {
    return root.resolve(".kept");
  }

  public Path cache() {
    return root.resolve("cache");
  }

  public Path ledger() {
    return root.resolve(".ledger.json");
  }

  Path journal() {
    return root.resolve(".audit.log");
  }

  Path lock() {
    return root.resolve(".lock");
  }

  /** The folders in a folder, but for hidden ones; none if it cannot be read. */
  public static List<Path> foldersIn(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> listed = Files.list(folder)) {
      return listed
          .filter(
              path ->
                  Files.isDirectory(path) && !String.valueOf(path.getFileName()).startsWith("."))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }
}
