package dev.selvedge.search.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.util.IOUtils;

/**
 * The successive builds of one index, each in a numbered folder, and the pointer to the one in use.
 * Readers need no lock; whoever changes anything holds one of its own.
 */
public final class IndexVersions {
  /** Builds that are kept, the one in use among them. */
  public static final int KEPT = 3;

  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");

  static {
    IndexFields.quietLucene();
  }

  private final Path root;

  public IndexVersions(Path root) {
    this.root = root;
  }

  public Path folder(int generation) {
    return root.resolve(Integer.toString(generation));
  }

  /** The build in use. Empty if there is none, or if the pointer is damaged. */
  public OptionalInt current() throws IOException {
    try {
      String number = new String(Files.readAllBytes(root.resolve("current")), UTF_8).strip();
      return NUMBER.matcher(number).matches()
          ? OptionalInt.of(Integer.parseInt(number))
          : OptionalInt.empty();
    } catch (NoSuchFileException _) {
      return OptionalInt.empty();
    }
  }

  /** All builds that were promoted and are still kept, the newest first. */
  public List<Integer> kept() throws IOException {
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(root)) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .filter(NUMBER.asMatchPredicate())
          .map(Integer::valueOf)
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }

  /** An empty folder to build in. What an earlier, unfinished build left there is removed. */
  public Path draft() {
    discardDraft();
    return Folders.createPrivate(root.resolve("draft"));
  }

  public void discardDraft() {
    Folders.delete(root.resolve("draft"));
  }

  /** Puts the draft in use, in one step, and removes the builds that are no longer kept. */
  public int promote() throws IOException {
    List<Integer> older = kept();
    int generation = Math.max(older.isEmpty() ? 0 : older.getFirst(), current().orElse(0)) + 1;
    Files.move(root.resolve("draft"), folder(generation), StandardCopyOption.ATOMIC_MOVE);
    IOUtils.fsync(root, true);
    use(generation);
    older.stream().skip(KEPT - 1).forEach(this::discard);
    return generation;
  }

  public void use(int generation) {
    AtomicFile.write(root.resolve("current"), generation + "\n");
  }

  public void discard(int generation) {
    Folders.delete(folder(generation));
  }

  public long bytes(int generation) throws IOException {
    try (Stream<Path> files = Files.list(folder(generation))) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }

  /** Reads every file of a folder's last commit, and fails if a checksum is wrong. */
  public static void verify(Path folder) throws IOException {
    // Read, not mapped, so that the check leaves nothing resident.
    try (Directory directory = new NIOFSDirectory(folder, NoLockFactory.INSTANCE)) {
      for (String file : SegmentInfos.readLatestCommit(directory).files(false)) {
        try (IndexInput input = directory.openInput(file, IOContext.DEFAULT)) {
          CodecUtil.checksumEntireFile(input);
        }
      }
    }
  }
}
