package dev.selvedge.market.store;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * A folder of what can be computed again. Each file ends in its checksum, so that one that is
 * missing, damaged or half written is only a miss, and none needs to be synced.
 */
public final class DerivedCache {
  private final Path folder;

  public DerivedCache(Path folder) {
    this.folder = folder;
  }

  public Optional<byte[]> find(String name) {
    return find(name, new byte[0]).map(ByteBuffer::array);
  }

  /**
   * Reads into {@code room} if that is large enough, since memory just used is quicker than new.
   */
  Optional<ByteBuffer> find(String name, byte[] room) {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "r")) {
      int size = (int) Math.max(0, file.length() - Integer.BYTES);
      byte[] bytes = size <= room.length ? room : new byte[size];
      byte[] sum = new byte[Integer.BYTES];
      file.readFully(bytes, 0, size);
      file.readFully(sum);
      return ByteBuffer.wrap(sum).getInt() == checksum(bytes, size) && size > 0
          ? Optional.of(ByteBuffer.wrap(bytes, 0, size))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  public boolean has(String name) {
    return Files.exists(folder.resolve(name));
  }

  /** Does nothing where the folder is read-only or its disk is full. */
  public void put(String name, byte[] bytes) {
    BestEffortWrite.attempt(() -> write(Folders.createPrivate(folder).resolve(name), bytes));
  }

  private static void write(Path file, byte[] bytes) {
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(bytes);
      out.write(ByteBuffer.allocate(Integer.BYTES).putInt(checksum(bytes, bytes.length)).array());
    } catch (IOException e) {
      Folders.delete(file);
      throw ToolError.io("write " + file, e);
    }
  }

  private static int checksum(byte[] bytes, int size) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, 0, size);
    return (int) sum.getValue();
  }

  /** Removes the oldest files until the rest fit. */
  public void trim(long bytes) {
    BestEffortWrite.attempt(() -> keepNewest(bytes));
  }

  private void keepNewest(long bytes) {
    record Entry(Path path, long age, long size) {}
    try (Stream<Path> files = Files.list(Folders.createPrivate(folder))) {
      long held = 0;
      for (Entry entry :
          files
              .map(it -> new Entry(it, -it.toFile().lastModified(), it.toFile().length()))
              .sorted(Comparator.comparingLong(Entry::age))
              .toList()) {
        held += entry.size();
        if (held > bytes) {
          Files.deleteIfExists(entry.path());
        }
      }
    } catch (IOException e) {
      throw ToolError.io("tidy " + folder, e);
    }
  }
}
