package dev.selvedge.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.TextEncoding;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * Replaces a file's content and nothing else about it: links to it, its mode, owner, access list
 * and extended attributes all stay.
 *
 * <p>The new content goes to a draft that is renamed over the file, so that a reader, or a kill,
 * sees the old content or the new. Where a rename would show, as with a second hard link, another
 * user's file or a mount point, the finished draft is copied into the file itself.
 */
public final class AtomicFile {
  private static final int MAX_LINKS = 40;
  private static final int MAX_TEXT_BYTES = 64 << 20;

  /** Writes a file's new content. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  /** Returns a file that the user named for output, unless that would replace one unasked. */
  public static Path vacant(Path file, boolean force) {
    if (Files.isRegularFile(file) && !force) {
      throw ToolError.conflict(file + " exists. Choose another name, or replace it with --force.");
    }
    return file;
  }

  /**
   * Saves an edit of what {@link Texts#read} gave, in the file's own encoding, with its byte order
   * mark and its line ends.
   */
  public static void rewrite(Path file, String text) {
    if (!Files.isRegularFile(file)) {
      write(file, text);
      return;
    }
    byte[] old;
    try (InputStream in = Files.newInputStream(file)) {
      old = in.readNBytes(MAX_TEXT_BYTES);
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
    TextEncoding own = TextEncoding.detect(old);
    String after =
        own.decode(old).contains("\r\n")
            ? Texts.withUnixLineEnds(text).replace("\n", "\r\n")
            : text;
    TextEncoding saved = own.charset().newEncoder().canEncode(after) ? own : TextEncoding.PLAIN;
    write(file, out -> out.write(saved.encode(after)));
  }

  public static void write(Path file, String text) {
    write(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /** A new file is its owner's alone. One that is marked read-only is refused. */
  public static void write(Path file, Content content) {
    try {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        // A pipe or a device, such as /dev/stdout, is written to and must never be replaced.
        try (OutputStream out = Files.newOutputStream(file)) {
          content.writeTo(out);
        }
        return;
      }
      Path target = followLinks(file);
      Path folder = Files.createDirectories(requireNonNull(target.getParent()));
      if (Files.exists(target)) {
        replace(target, folder, content);
        return;
      }
      try (StagedFile draft = StagedFile.in(folder)) {
        draft.fill(content);
        Files.move(draft.path(), target, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw ToolError.io("write " + file, e);
    }
  }

  /** Where a chain of symbolic links ends, whether or not anything is there. */
  public static Path followLinks(Path file) throws IOException {
    Path path = file.toAbsolutePath();
    for (int followed = 0; Files.isSymbolicLink(path); followed++) {
      if (followed == MAX_LINKS) {
        throw new FileSystemException(file.toString(), null, "its links form a loop");
      }
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    return path;
  }

  private static void replace(Path target, Path folder, Content content) throws IOException {
    FileMetadata.requireWritable(target);
    boolean beside = Files.isWritable(folder);
    try (StagedFile draft =
        beside
            ? StagedFile.like(target)
            : StagedFile.in(Path.of(System.getProperty("java.io.tmpdir")))) {
      draft.fill(content);
      if (beside && FileMetadata.survivesRename(target, draft.path()) && renamed(draft, target)) {
        return;
      }
      try (FileChannel channel = FileChannel.open(target, StandardOpenOption.WRITE)) {
        overwrite(channel, draft.content());
      }
    }
  }

  private static boolean renamed(StagedFile draft, Path target) throws IOException {
    try {
      Files.move(draft.path(), target, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (FileSystemException _) {
      // A file that is mounted by itself, as into a container, can be written but not replaced.
      return false;
    }
  }

  /** Replaces an open file's content. Room is claimed first, so a full disk leaves it as it was. */
  public static void overwrite(FileChannel file, ByteBuffer content) throws IOException {
    long before = file.size();
    int size = content.remaining();
    int shared = (int) Math.min(before, size);
    try {
      writeAt(file, content.slice(shared, size - shared), shared);
    } catch (IOException e) {
      file.truncate(before);
      throw e;
    }
    writeAt(file, content.slice(0, shared), 0);
    file.truncate(size).force(true);
  }

  private static void writeAt(FileChannel file, ByteBuffer bytes, long start) throws IOException {
    while (bytes.hasRemaining()) {
      file.write(bytes, start + bytes.position());
    }
  }
}
