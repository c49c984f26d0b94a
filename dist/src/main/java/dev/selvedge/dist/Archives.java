package dev.selvedge.dist;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Packs a folder under its own name, without its maker's name, clock or umask. */
final class Archives {
  private static final LocalDateTime MODIFIED = LocalDateTime.of(2026, 1, 1, 0, 0);
  private static final int BUFFER = 1 << 16;

  private Archives() {}

  static void tar(Path folder, Path archive, int compression) throws IOException {
    GzipParameters gzip = new GzipParameters();
    gzip.setCompressionLevel(compression);
    gzip.setBufferSize(BUFFER);
    try (TarArchiveOutputStream out =
        new TarArchiveOutputStream(
            new BufferedOutputStream(
                new GzipCompressorOutputStream(Files.newOutputStream(archive), gzip), BUFFER),
            "UTF-8")) {
      out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Path file : FolderCopies.files(folder)) {
        TarArchiveEntry entry = new TarArchiveEntry(name(folder, file));
        entry.setSize(Files.size(file));
        entry.setMode(mode(file));
        entry.setModTime(MODIFIED.toInstant(ZoneOffset.UTC).toEpochMilli());
        out.putArchiveEntry(entry);
        Files.copy(file, out);
        out.closeArchiveEntry();
      }
    }
  }

  static void zip(Path folder, Path archive, int compression) throws IOException {
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(archive)) {
      out.setLevel(compression);
      for (Path file : FolderCopies.files(folder)) {
        ZipArchiveEntry entry = new ZipArchiveEntry(name(folder, file));
        entry.setUnixMode(mode(file));
        entry.setTimeLocal(MODIFIED);
        if (compression == Deflater.NO_COMPRESSION) {
          entry.setMethod(ZipArchiveEntry.STORED);
        }
        out.putArchiveEntry(entry);
        Files.copy(file, out);
        out.closeArchiveEntry();
      }
    }
  }

  private static String name(Path folder, Path file) {
    return requireNonNull(folder.getParent()).relativize(file).toString();
  }

  private static int mode(Path file) {
    return Files.isExecutable(file) ? 0100755 : 0100644;
  }
}
