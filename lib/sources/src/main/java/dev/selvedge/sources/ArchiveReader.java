package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Units;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Reads a zip or tar archive. Its names never reach the file system. */
public final class ArchiveReader {
  public static final long MAX_UNPACKED = 2L << 30;
  private static final int MAX_LINK = 4_096;
  private static final int EXECUTABLE = 0b001_000_000;

  private final Path scratch;
  private final SnapshotBuilder listing;
  private final long limit;
  private long unpacked;

  public ArchiveReader(String source, String subfolder, Path scratch, long limit) {
    this.limit = limit;
    this.scratch = scratch;
    this.listing = new SnapshotBuilder(source, subfolder);
  }

  public FetchedSource read(Path archive, @Nullable String known) throws IOException {
    String fingerprint = Sha256.of(archive);
    if (fingerprint.equals(known)) {
      return FetchedSource.unchanged(fingerprint);
    }
    Closeable resources;
    try {
      resources = isZip(archive) ? listZip(archive) : listTar(archive);
    } catch (IOException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "It is damaged, or is no zip or tar archive (" + e.getMessage() + "). Get it again.",
          e);
    }
    return FetchedSource.of(
        fingerprint, listing.snapshot(null, true, Snapshot.Pinning.ALWAYS), resources);
  }

  private static boolean isZip(Path archive) throws IOException {
    try (InputStream stream = Files.newInputStream(archive)) {
      return stream.read() == 'P' && stream.read() == 'K' && stream.read() < ' ';
    }
  }

  private ZipFile listZip(Path archive) throws IOException {
    ZipFile zip = ZipFile.builder().setPath(archive).get();
    try {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        Optional<String> path =
            entry.isDirectory() || entry.getName().endsWith("\\")
                ? Optional.empty()
                : listing.admit(entry.getName());
        if (path.isEmpty()) {
          continue;
        }
        count(entry.getSize());
        if (!zip.canReadEntryData(entry)) {
          listing.skip(
              path.get(),
              "It is encrypted, or packed in a way that cannot be read. Unpack the archive and add"
                  + " the folder.");
        } else if (entry.isUnixSymlink()) {
          listing.add(
              new Entry.Link(
                  path.get(),
                  entry.getSize() > MAX_LINK ? "/" : new String(read(zip, entry), UTF_8)));
        } else {
          listing.add(
              new Entry.File(
                  path.get(),
                  entry.getSize(),
                  (entry.getUnixMode() & EXECUTABLE) != 0,
                  null,
                  () -> read(zip, entry)));
        }
      }
      return zip;
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  /** Reads no more than the entry declares, whatever its data would inflate to. */
  private static byte[] read(ZipFile zip, ZipArchiveEntry entry) throws IOException {
    try (InputStream stream = zip.getInputStream(entry)) {
      byte[] bytes = stream.readNBytes(Math.toIntExact(entry.getSize()));
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      if (checksum.getValue() != entry.getCrc()) {
        throw new IOException("the archive is damaged at " + entry.getName());
      }
      return bytes;
    }
  }

  private Spool listTar(Path archive) throws IOException {
    Spool spool = new Spool(scratch);
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(Compression.open(archive), UTF_8.name())) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        long size = entry.getRealSize();
        count(size);
        Optional<String> path =
            entry.isDirectory() ? Optional.empty() : listing.admit(entry.getName());
        if (path.isEmpty()) {
          continue;
        }
        if (entry.isSymbolicLink() || entry.isLink()) {
          // A hard link's target is given from the archive's root.
          String up =
              entry.isLink() ? "../".repeat(RelativePaths.parts(path.get()).size() - 1) : "";
          listing.add(new Entry.Link(path.get(), up + entry.getLinkName()));
        } else {
          // A file over the limit is listed by its size alone, which gets its skill refused unread.
          byte[] bytes = size > Entry.MAX_BYTES ? new byte[0] : tar.readAllBytes();
          listing.add(
              new Entry.File(
                  path.get(), size, (entry.getMode() & EXECUTABLE) != 0, null, spool.keep(bytes)));
        }
      }
      return spool;
    } catch (IOException | RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  private void count(long size) {
    unpacked += Math.min(size, limit + 1);
    if (size < 0 || unpacked > limit) {
      throw ToolError.tooLarge(
          "The archive unpacks to over "
              + Units.bytes(limit)
              + ". Unpack it and add only the folder that you need.");
    }
  }
}
