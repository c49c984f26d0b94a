package dev.selvedge.io.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** What a file has besides its content, and so what a rename over it could lose. */
public final class FileMetadata {
  private static final String IDENTITY = "unix:mode,uid,gid,nlink";
  private static final int GROUP_BITS = 0b000_111_000;
  private static final int WRITE_BITS = 0b010_010_010;
  private static final int MAX_NAME_BYTES = 1 << 16;

  /** The system gives these to every new file. */
  private static final Set<String> AUTOMATIC = Set.of("security.selinux", "com.apple.provenance");

  private FileMetadata() {}

  /** Refuses a file that is marked read-only, even for root, whom the system would let through. */
  public static void requireWritable(Path file) throws IOException {
    if (!Files.isWritable(file) || (isUnix(file) && (modeOf(file) & WRITE_BITS) == 0)) {
      throw new ToolError(
          ErrorCode.STORAGE,
          file
              + " is read-only, so it was left as it is. Make it writable, or change it where it is"
              + " generated.");
    }
  }

  /** Whether a new file with the same permissions can stand in for a file unnoticed. */
  public static boolean isPlain(Path file, Path fresh) throws IOException {
    return !isUnix(file)
        || (haveOneIdentity(file, fresh)
            && AUTOMATIC.containsAll(extendedAttributes(file))
            && AUTOMATIC.containsAll(extendedAttributes(fresh)));
  }

  /** As {@link #isPlain}, for a copy that was made with the file's attributes. */
  static boolean survivesRename(Path file, Path copy) throws IOException {
    // The copy may have inherited its folder's access list, which the group's bits would put in
    // force.
    return !isUnix(file)
        || (haveOneIdentity(file, copy)
            && ((modeOf(file) & GROUP_BITS) == 0
                || extendedAttributes(file).equals(extendedAttributes(copy))));
  }

  private static boolean haveOneIdentity(Path one, Path other) throws IOException {
    return Files.readAttributes(one, IDENTITY, NOFOLLOW_LINKS)
        .equals(Files.readAttributes(other, IDENTITY, NOFOLLOW_LINKS));
  }

  private static boolean isUnix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static int modeOf(Path file) throws IOException {
    return (Integer) Files.getAttribute(file, "unix:mode");
  }

  /**
   * The names in every namespace. Java lists only the user's, and Linux keeps access lists in
   * another.
   */
  private static Set<String> extendedAttributes(Path file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment names = arena.allocate(MAX_NAME_BYTES);
      long length =
          (long)
              Libc.LISTXATTR.invokeExact(
                  arena.allocateFrom(file.toString()), names, names.byteSize(), 0);
      // A file system that has no such attributes answers with an error.
      return length <= 0
          ? Set.of()
          : Set.of(
              new String(names.asSlice(0, length - 1).toArray(ValueLayout.JAVA_BYTE), ISO_8859_1)
                  .split("\0", -1));
    } catch (Throwable e) {
      throw new IOException("its attributes cannot be listed", e);
    }
  }

  private static final class Libc {
    /** The last argument is macOS's options, which Linux does not read. */
    @SuppressWarnings("restricted")
    static final MethodHandle LISTXATTR =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("listxattr"),
                FunctionDescriptor.of(
                    ValueLayout.JAVA_LONG,
                    ValueLayout.ADDRESS,
                    ValueLayout.ADDRESS,
                    ValueLayout.JAVA_LONG,
                    ValueLayout.JAVA_INT));
  }
}
