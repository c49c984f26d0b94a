package dev.selvedge.market.outcome;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.AtomicFile;
import dev.selvedge.formats.file.Folders;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** A folder of what can be computed again. A missing or damaged file is only a miss. */
public final class Derived {
  private final Path folder;

  public Derived(Path folder) {
    this.folder = folder;
  }

  public Optional<byte[]> find(String hash) {
    try (InputStream stream =
        new InflaterInputStream(
            new ByteArrayInputStream(Files.readAllBytes(folder.resolve(hash))))) {
      return Optional.of(stream.readAllBytes());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  public boolean has(String hash) {
    return Files.exists(folder.resolve(hash));
  }

  public void put(String hash, byte[] bytes) {
    AtomicFile.write(
        Folders.createPrivate(folder).resolve(hash),
        out -> {
          ByteArrayOutputStream packed = new ByteArrayOutputStream();
          try (Deflater quick = new Deflater(Deflater.BEST_SPEED);
              OutputStream stream = new DeflaterOutputStream(packed, quick)) {
            stream.write(bytes);
          }
          packed.writeTo(out);
        });
  }

  /** Removes the oldest files until the rest fit. */
  public void trim(long bytes) {
    record Entry(Path path, long age, long size) {}
    try (Stream<Path> files = Files.list(folder)) {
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
