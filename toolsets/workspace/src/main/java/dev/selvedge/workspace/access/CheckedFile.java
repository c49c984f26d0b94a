package dev.selvedge.workspace.access;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.FileMetadata;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file that passed the {@link PathPolicy}. It is reached folder by folder without following
 * links, so a background command cannot swap a link in between the check and the use.
 *
 * @param area the permitted folder that it lies in
 * @param shown its name for the model: relative where it is in the workspace
 */
public record CheckedFile(Path area, Path path, String shown) {
  public static final int MAX_BYTES = 16 << 20;

  /** What a file holds, and its permissions such as {@code rw-r--r--} where they are known. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  public record Stored(byte[] bytes, @Nullable String permissions) {}

  /** Empty if there is no such file. */
  public Optional<Stored> read() {
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      throw ToolError.invalid(
          shown
              + (Files.isDirectory(path) ? " is a folder." : " is not an ordinary file.")
              + " Name a file.");
    }
    try (DirectoryStream<Path> folder = parent();
        SeekableByteChannel channel = open(folder, path.getFileName(), StandardOpenOption.READ)) {
      if (channel.size() > MAX_BYTES) {
        throw ToolError.tooLarge(
            shown
                + " has "
                + Units.bytes(channel.size())
                + ", and file tools take up to "
                + Units.bytes(MAX_BYTES)
                + ". Use terminal, with head, grep or sed.");
      }
      return Optional.of(
          new Stored(
              Channels.newInputStream(channel).readNBytes(MAX_BYTES),
              PosixFilePermissions.toString(Files.getPosixFilePermissions(path, NOFOLLOW_LINKS))));
    } catch (IOException e) {
      throw ToolError.io("read " + shown, e);
    }
  }

  /** As {@link AtomicFile#write}, but through folders that are held open. */
  public void write(Stored content) {
    Path draft = Path.of(".draft-" + UUID.randomUUID());
    try {
      boolean exists = Files.isRegularFile(path, NOFOLLOW_LINKS);
      if (exists) {
        FileMetadata.requireWritable(path);
      }
      Files.createDirectories(requireNonNull(path.getParent()));
      try (DirectoryStream<Path> folder = parent()) {
        try {
          fill(folder, draft, content);
          if (exists && !FileMetadata.isPlain(path, path.resolveSibling(draft))) {
            try (SeekableByteChannel file =
                open(folder, path.getFileName(), StandardOpenOption.WRITE)) {
              AtomicFile.overwrite((FileChannel) file, ByteBuffer.wrap(content.bytes()));
            }
          } else if (folder instanceof SecureDirectoryStream<Path> secure) {
            secure.move(draft, secure, path.getFileName());
          } else {
            Files.move(path.resolveSibling(draft), path, StandardCopyOption.ATOMIC_MOVE);
          }
        } finally {
          Files.deleteIfExists(path.resolveSibling(draft));
        }
      }
    } catch (IOException e) {
      throw ToolError.io("write " + shown, e);
    }
  }

  public void delete() {
    try (DirectoryStream<Path> folder = parent()) {
      if (folder instanceof SecureDirectoryStream<Path> secure) {
        secure.deleteFile(path.getFileName());
      } else {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw ToolError.io("delete " + shown, e);
    }
  }

  public ToolError missing() {
    String[] beside =
        requireNonNullElse(
            requireNonNullElse(path.getParent(), path).toFile().list(), new String[0]);
    return ToolError.notFound(
        "There is no file "
            + shown
            + "."
            + DidYouMean.suggest(String.valueOf(path.getFileName()), List.of(beside))
            + " search_files finds files by name.");
  }

  private void fill(DirectoryStream<Path> folder, Path draft, Stored content) throws IOException {
    try (SeekableByteChannel channel =
        open(folder, draft, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW)) {
      if (content.permissions() != null) {
        PosixFileAttributeView view =
            folder instanceof SecureDirectoryStream<Path> secure
                ? secure.getFileAttributeView(draft, PosixFileAttributeView.class, NOFOLLOW_LINKS)
                : Files.getFileAttributeView(
                    path.resolveSibling(draft), PosixFileAttributeView.class, NOFOLLOW_LINKS);
        requireNonNull(view).setPermissions(PosixFilePermissions.fromString(content.permissions()));
      }
      Channels.newOutputStream(channel).write(content.bytes());
      if (channel instanceof FileChannel file) {
        file.force(false);
      }
    }
  }

  private SeekableByteChannel open(DirectoryStream<Path> folder, Path name, OpenOption... ways)
      throws IOException {
    Set<OpenOption> options = new HashSet<>(List.of(ways));
    options.add(NOFOLLOW_LINKS);
    return folder instanceof SecureDirectoryStream<Path> secure
        ? secure.newByteChannel(name, options)
        : Files.newByteChannel(path.resolveSibling(name), options);
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private DirectoryStream<Path> parent() throws IOException {
    Path start = path.equals(area) ? requireNonNull(area.getParent()) : area;
    DirectoryStream<Path> folder = Files.newDirectoryStream(start);
    for (int i = start.getNameCount();
        i < path.getNameCount() - 1 && folder instanceof SecureDirectoryStream<Path> outer;
        i++) {
      try (outer) {
        folder = outer.newDirectoryStream(path.getName(i), NOFOLLOW_LINKS);
      }
    }
    return folder;
  }
}
