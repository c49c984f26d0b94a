package dev.selvedge.plugins.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.audit.AuditedFile;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Report;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A plugin's files in memory, so that the bytes that are audited are those that are hashed and
 * written.
 */
public final class PluginFiles {
  public static final int MAX_FILES = 5_000;
  public static final long MAX_BYTES = 128L << 20;

  /** Python is told to keep its compiled files elsewhere, so none of these is ever run. */
  public static final Set<String> CLUTTER = Set.of(".git", "__pycache__", ".DS_Store");

  private final SortedMap<String, byte[]> files =
      new TreeMap<>(Comparator.comparing(path -> path.getBytes(UTF_8), Arrays::compareUnsigned));
  private final Set<String> executable = new HashSet<>();
  private long size;

  /** Reads a folder. A link to one of its own files becomes a copy, and any other is refused. */
  public static PluginFiles of(Path folder, Set<String> leftOut) {
    PluginFiles bundle = new PluginFiles();
    forEachFile(
        folder,
        leftOut,
        (path, file) ->
            bundle.add(
                path, Files.size(file), Files.isExecutable(file), () -> Files.readAllBytes(file)));
    return bundle;
  }

  /** The {@link #hashes} of a folder, without holding its files in memory. */
  public static Map<String, String> hashesOf(Path folder) {
    Map<String, String> hashes = new TreeMap<>();
    forEachFile(folder, CLUTTER, (path, file) -> hashes.put(path, Sha256.of(file)));
    return hashes;
  }

  private interface FileAction {
    void take(String path, Path file) throws IOException;
  }

  private static void forEachFile(Path folder, Set<String> leftOut, FileAction action) {
    try {
      Path root = folder.toRealPath();
      for (Path file : walk(root, leftOut)) {
        String path = root.relativize(file).toString();
        if (!Files.isRegularFile(file) || !file.toRealPath().startsWith(root)) {
          throw foreignLink(path);
        }
        action.take(path, file);
      }
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
  }

  public static ToolError foreignLink(String path) {
    return ToolError.invalid(
        "'"
            + path
            + "' is neither a file nor a link to one of the plugin's own. Put a copy in its"
            + " place.");
  }

  /** All that a folder holds but folders, following no link. */
  public static List<Path> walk(Path root, Set<String> leftOut) throws IOException {
    List<Path> found = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(root) && leftOut.contains(String.valueOf(folder.getFileName()))
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!leftOut.contains(String.valueOf(file.getFileName()))) {
              found.add(file);
              checkSize(found.size(), 0);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return found;
  }

  public void add(String path, long length, boolean runs, Entry.Content content)
      throws IOException {
    if (!RelativePaths.clean(path).equals(Optional.of(path))) {
      throw ToolError.invalid("'" + Texts.shorten(path, 200) + "': " + RelativePaths.UNSAFE);
    }
    size += length;
    checkSize(files.size() + 1, size);
    files.put(path, content.read());
    if (runs) {
      executable.add(path);
    }
  }

  private static void checkSize(int count, long bytes) {
    if (count > MAX_FILES || bytes > MAX_BYTES) {
      throw ToolError.tooLarge(
          "A plugin may have "
              + Units.number(MAX_FILES)
              + " files and "
              + Units.bytes(MAX_BYTES)
              + " at most. Give it a folder of its own.");
    }
  }

  public boolean has(String path) {
    return files.containsKey(path);
  }

  public byte[] bytes(String path) {
    return requireNonNull(files.get(path));
  }

  /** Zips made on Windows, among others, lose this mark. */
  public void markExecutable(String path) {
    executable.add(path);
  }

  /** The checksum that hub indexes give: each path, a zero, the content and 0xFF, in order. */
  public String checksum() {
    MessageDigest digest = Sha256.digest();
    files.forEach(
        (path, bytes) -> {
          digest.update(path.getBytes(UTF_8));
          digest.update((byte) 0);
          digest.update(bytes);
          digest.update((byte) 0xFF);
        });
    return "sha256:" + HexFormat.of().formatHex(digest.digest());
  }

  public Map<String, String> hashes() {
    Map<String, String> hashes = new TreeMap<>();
    files.forEach((path, bytes) -> hashes.put(path, Sha256.of(bytes)));
    return hashes;
  }

  public Report audit() {
    return Auditor.audit(
        files.entrySet().stream()
            .map(file -> new AuditedFile(file.getKey(), file.getValue()))
            .toList());
  }

  public void writeTo(Path folder) {
    files.forEach(
        (path, bytes) -> {
          Path file = folder.resolve(path);
          Folders.createPrivate(requireNonNull(file.getParent()));
          AtomicFile.write(file, out -> out.write(bytes));
          if (executable.contains(path) && !file.toFile().setExecutable(true)) {
            throw ToolError.io("write " + file, new IOException("it cannot be made executable"));
          }
        });
  }
}
