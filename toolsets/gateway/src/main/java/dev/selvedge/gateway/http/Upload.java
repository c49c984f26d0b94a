package dev.selvedge.gateway.http;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.file.Sha256;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A file of this machine as a part of a body, with the size and hash that its preview showed. */
public record Upload(Path path, long size, String sha256) {
  /** The key that makes an object in a body stand for a file. */
  public static final String KEY = "$file";

  /** A multiple of three, so that chunks in base64 join without padding. */
  private static final int CHUNK = 3 << 15;

  public static boolean isIn(JsonNode value) {
    return value.has(KEY);
  }

  /** Takes an object that has been checked against the allowed folders. */
  static Upload of(JsonNode checked) {
    return new Upload(
        Path.of(checked.path(KEY).asString()),
        checked.path("size").asLong(),
        checked.path("sha256").asString());
  }

  long length(boolean base64) {
    return base64 ? Math.ceilDiv(size, 3) * 4 : size;
  }

  /** A file that has changed fails before its last bytes, so that no server takes it for whole. */
  InputStream open(boolean base64, Progress progress) {
    return new InputStream() {
      private final MessageDigest digest = Sha256.digest();
      private @Nullable InputStream file;
      private InputStream chunk = InputStream.nullInputStream();
      private long done;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        if (chunk.available() == 0 && done < size) {
          file = file == null ? new FileInputStream(path.toFile()) : file;
          int wanted = (int) Math.min(CHUNK, size - done);
          byte[] bytes = file.readNBytes(wanted);
          digest.update(bytes);
          done += wanted;
          if (bytes.length < wanted
              || (done == size && !HexFormat.of().formatHex(digest.digest()).equals(sha256))) {
            close();
            throw new IOException(path.getFileName() + " changed after its preview");
          }
          progress.report("Uploading " + path.getFileName(), done, size);
          chunk = new ByteArrayInputStream(base64 ? Base64.getEncoder().encode(bytes) : bytes);
        }
        return chunk.read(buffer, offset, length);
      }

      @Override
      public void close() throws IOException {
        if (file != null) {
          file.close();
        }
      }
    };
  }
}
