package dev.selvedge.io.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's next content, under a hidden name. What a killed process left is removed by the next
 * process that makes a draft in that folder.
 */
final class StagedFile implements AutoCloseable {
  private static final Pattern NAME =
      Pattern.compile("\\.draft-(\\d{1,10})-selvedge-[0-9a-f]{1,16}");
  private static final long PID = ProcessHandle.current().pid();
  private static final Map<Path, Boolean> SWEPT = new ConcurrentHashMap<>();
  private static final Set<String> OPEN = ConcurrentHashMap.newKeySet();

  private final Path path;
  private @Nullable FileOutputStream stream;

  private StagedFile(Path folder) {
    SWEPT.computeIfAbsent(folder, StagedFile::sweep);
    String name =
        ".draft-" + PID + "-selvedge-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    OPEN.add(name);
    path = folder.resolve(name);
  }

  /** A draft that only its owner can read. */
  static StagedFile in(Path folder) {
    return new StagedFile(folder);
  }

  /** A draft beside a file, with as many of its attributes as this user may give it. */
  static StagedFile like(Path file) throws IOException {
    StagedFile draft = new StagedFile(requireNonNull(file.getParent()));
    // Java has no other way to carry over an access list or a security label.
    Files.copy(file, draft.path, StandardCopyOption.COPY_ATTRIBUTES);
    return draft;
  }

  Path path() {
    return path;
  }

  /** A channel would refuse to write for a thread that is interrupted, as a cancelled call's is. */
  void fill(AtomicFile.Content content) throws IOException {
    if (!Files.exists(path) && Folders.hasPosixPermissions(path)) {
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    FileOutputStream raw = new FileOutputStream(path.toFile());
    stream = raw;
    try {
      // Process ids mean nothing across containers or machines; the lock does.
      var _ = raw.getChannel().tryLock();
    } catch (IOException _) {
      // A file system without locks also keeps a sweep from taking one.
    }
    OutputStream out =
        new BufferedOutputStream(raw, 1 << 16) {
          @Override
          public void close() throws IOException {
            flush();
          }
        };
    content.writeTo(out);
    out.flush();
    raw.getFD().sync();
  }

  ByteBuffer content() throws IOException {
    try (FileChannel filled = FileChannel.open(path)) {
      return filled.map(FileChannel.MapMode.READ_ONLY, 0, filled.size());
    }
  }

  @Override
  public void close() throws IOException {
    try (FileOutputStream _ = stream) {
      Files.deleteIfExists(path);
    } finally {
      OPEN.remove(String.valueOf(path.getFileName()));
    }
  }

  private static boolean sweep(Path folder) {
    for (String name : requireNonNullElse(folder.toFile().list(), new String[0])) {
      Matcher draft = NAME.matcher(name);
      if (draft.matches() && !OPEN.contains(name) && hasEnded(Long.parseLong(draft.group(1)))) {
        Path file = folder.resolve(name);
        try (FileChannel channel =
            FileChannel.open(file, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
          if (channel.tryLock() != null) {
            Files.delete(file);
          }
        } catch (IOException _) {
          // It is another user's, or another process was quicker.
        }
      }
    }
    return true;
  }

  private static boolean hasEnded(long pid) {
    return pid == PID || ProcessHandle.of(pid).isEmpty();
  }
}
