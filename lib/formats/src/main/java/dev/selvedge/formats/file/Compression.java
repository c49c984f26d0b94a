package dev.selvedge.formats.file;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** Reads gzip and xz streams by their first bytes, whatever their files are called. */
public final class Compression {
  private static final int BUFFER = 1 << 16;
  private static final int XZ_MEMORY_KIB = 128 * 1024;
  private static final byte[] GZIP = {0x1F, (byte) 0x8B};
  private static final byte[] XZ = {(byte) 0xFD, '7', 'z', 'X', 'Z', 0};

  private Compression() {}

  public static InputStream open(Path file) throws IOException {
    InputStream raw = Files.newInputStream(file);
    try {
      return unpack(raw);
    } catch (IOException e) {
      raw.close();
      throw e;
    }
  }

  /** The stream's content, unpacked if it is packed. The result supports {@code mark}. */
  public static InputStream unpack(InputStream raw) throws IOException {
    InputStream stream = new BufferedInputStream(raw, BUFFER);
    if (startsWith(stream, GZIP)) {
      return new BufferedInputStream(new GZIPInputStream(stream, BUFFER), BUFFER);
    }
    return startsWith(stream, XZ)
        ? new BufferedInputStream(new XZInputStream(stream, XZ_MEMORY_KIB), BUFFER)
        : stream;
  }

  private static boolean startsWith(InputStream stream, byte[] magic) throws IOException {
    stream.mark(magic.length);
    boolean matches = Arrays.equals(stream.readNBytes(magic.length), magic);
    stream.reset();
    return matches;
  }
}
