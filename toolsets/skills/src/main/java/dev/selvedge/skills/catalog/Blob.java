package dev.selvedge.skills.catalog;

import java.util.Arrays;
import java.util.Optional;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** A file's bytes in the form in which they are stored. */
@SuppressWarnings("ArrayRecordComponent") // Only ever passed on, to or from the database.
record Blob(Encoding encoding, int size, byte[] content) {
  enum Encoding {
    PLAIN,
    DEFLATE
  }

  static Blob pack(byte[] bytes) {
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED, true)) {
      deflater.setInput(bytes);
      deflater.finish();
      byte[] packed = new byte[bytes.length - bytes.length / 8];
      int length = deflater.deflate(packed);
      return deflater.finished()
          ? new Blob(Encoding.DEFLATE, bytes.length, Arrays.copyOf(packed, length))
          : new Blob(Encoding.PLAIN, bytes.length, bytes);
    }
  }

  /** Empty if the stored form is damaged beyond unpacking. */
  Optional<byte[]> unpack() {
    if (encoding == Encoding.PLAIN) {
      return Optional.of(content);
    }
    try (Inflater inflater = new Inflater(true)) {
      inflater.setInput(content);
      byte[] bytes = new byte[size];
      return inflater.inflate(bytes) == size ? Optional.of(bytes) : Optional.empty();
    } catch (DataFormatException _) {
      return Optional.empty();
    }
  }
}
