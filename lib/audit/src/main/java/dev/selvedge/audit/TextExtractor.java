package dev.selvedge.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.text.TextEncoding;
import dev.selvedge.formats.text.Texts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/** Gets at the text in one folder's files, whatever their encoding, inside archives too. */
final class TextExtractor {
  private static final int MAX_DEPTH = 3;
  private static final int MAX_UNPACKED_BYTES = 32 << 20;
  private static final int COST_OF_AN_ENTRY = 2048;
  private static final int MIN_STRING = 12;

  private final Consumer<AuditedText> reader;
  private final FindingCollector findings;
  private int budget = MAX_UNPACKED_BYTES;

  TextExtractor(Consumer<AuditedText> reader, FindingCollector findings) {
    this.reader = reader;
    this.findings = findings;
  }

  void unpack(AuditedFile file) {
    if (file.path().codePoints().anyMatch(point -> point == 0x202D || point == 0x202E)) {
      findings.add(
          Rule.HIDDEN_CHARACTERS,
          Severity.HIGH,
          file.path(),
          1,
          () -> Evidence.of(file.path()),
          "They are in the file's name.");
    }
    unpack(file.path(), file.bytes(), 0);
  }

  private void unpack(String path, byte[] bytes, int depth) {
    String start = new String(bytes, 0, Math.min(bytes.length, 262), ISO_8859_1);
    boolean isZip = start.startsWith("PK\3\4");
    boolean isPacked = start.startsWith("\037\213") || start.startsWith("\3757zXZ");
    boolean isTar = start.startsWith("ustar", 257) && start.indexOf(0) >= 0;
    if (isZip || isPacked || isTar) {
      try (InputStream raw = new ByteArrayInputStream(bytes)) {
        if (depth == MAX_DEPTH) {
          throw new IOException("archives are nested more than " + MAX_DEPTH + " deep");
        } else if (isPacked) {
          unpack(path.replaceFirst("\\.[gx]z$", ""), take(Compression.unpack(raw)), depth + 1);
        } else if (isZip) {
          unpackEntries(path, new ZipArchiveInputStream(raw, "UTF-8", true, true), depth);
        } else {
          unpackEntries(path, new TarArchiveInputStream(raw), depth);
        }
        if (isTar) {
          return;
        }
      } catch (IOException | IllegalArgumentException e) {
        unreadable(path, "The archive cannot be opened in full: " + e.getMessage());
      }
    }
    EncodedText.unmarkedUtf16(bytes).ifPresent(text -> read(path, text));
    if (!Texts.isBinary(bytes)) {
      read(path, Texts.decode(bytes));
      Charset charset = TextEncoding.detect(bytes).charset();
      if (!charset.equals(UTF_8) && charset.newEncoder().maxBytesPerChar() > 1) {
        // A shell reads bytes, so a false mark or a lead byte must not hide what follows it.
        read(path, strings(bytes, false));
      }
      return;
    }
    if (Stream.of(
                "\177ELF",
                "MZ",
                "\317\372\355\376",
                "\312\376\272\276",
                "7z\274\257",
                "Rar!",
                "BZh")
            .anyMatch(start::startsWith)
        || path.endsWith(".pyc")) {
      unreadable(path, "It is a compiled program, or an archive of a kind that is not opened.");
    }
    boolean posesAsText =
        start.startsWith("#!") || AuditedText.Kind.of(path, "") == AuditedText.Kind.PROSE;
    read(
        path,
        posesAsText ? Texts.withUnixLineEnds(new String(bytes, UTF_8)) : strings(bytes, true));
  }

  private void unpackEntries(String path, ArchiveInputStream<?> archive, int depth)
      throws IOException {
    try (archive) {
      for (ArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
        unpack(path + "!/" + Texts.head(entry.getName(), 200), take(archive), depth + 1);
      }
    }
  }

  private byte[] take(InputStream stream) throws IOException {
    byte[] bytes = stream.readNBytes(Math.max(budget, 0));
    budget = Math.max(budget - bytes.length - COST_OF_AN_ENTRY, 0);
    if (budget == 0) {
      throw new IOException("the folder unpacks to over " + (MAX_UNPACKED_BYTES >> 20) + " MiB");
    }
    return bytes;
  }

  private void read(String path, String text) {
    reader.accept(new AuditedText(path, text, AuditedText.Kind.of(path, text)));
  }

  private void unreadable(String path, String why) {
    findings.add(Rule.UNREADABLE_CONTENT, Severity.MEDIUM, path, 1, () -> Evidence.of(path), why);
  }

  /** The runs of printable ASCII, a line each. */
  private static String strings(byte[] bytes, boolean acrossZeros) {
    StringBuilder text = new StringBuilder();
    int runStart = 0;
    for (int i = 0; i <= bytes.length; i++) {
      int c = i < bytes.length ? bytes[i] : -1;
      if ((c >= ' ' && c <= '~') || c == '\t' || (c == '\n' && text.length() > runStart)) {
        text.append((char) c);
      } else if (c != 0 || !acrossZeros || (i > 0 && bytes[i - 1] == 0)) {
        if (text.length() - runStart < MIN_STRING) {
          text.setLength(runStart);
        } else {
          runStart = text.append('\n').length();
        }
      }
    }
    return text.toString();
  }
}
