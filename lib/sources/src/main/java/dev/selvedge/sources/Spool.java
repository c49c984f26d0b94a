package dev.selvedge.sources;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/** A scratch file that holds what can be read only in order, so that it can be read in any. */
public final class Spool implements Closeable {
  /** The most that one archive or one add of dumps may unpack to. */
  public static final long MAX_BYTES = 16L << 30;

  private final FileChannel file;
  private final AtomicLong end = new AtomicLong();

  public Spool(Path folder) throws IOException {
    file =
        FileChannel.open(
            folder.resolve("spool"),
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  public Entry.Content keep(byte[] bytes) throws IOException {
    int length = bytes.length;
    long start = end.getAndAdd(length);
    if (start + length > MAX_BYTES) {
      throw ToolError.tooLarge(
          "It unpacks to over " + Units.bytes(MAX_BYTES) + ". Split it and add the parts.");
    }
    for (ByteBuffer left = ByteBuffer.wrap(bytes); left.hasRemaining(); ) {
      file.write(left, start + left.position());
    }
    return () -> {
      byte[] kept = new byte[length];
      for (ByteBuffer left = ByteBuffer.wrap(kept); left.hasRemaining(); ) {
        if (file.read(left, start + left.position()) < 0) {
          throw new EOFException();
        }
      }
      return kept;
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
