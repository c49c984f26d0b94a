package dev.selvedge.search.index;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.apache.lucene.store.BufferedIndexInput;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.NoLockFactory;

/**
 * Maps an index into memory, but for its large files of positions and vectors. A search wants a few
 * hundred scattered bytes of those, and a mapping would keep the pages around each one resident.
 */
final class LowMemoryDirectory extends FilterDirectory {
  static final long LARGE = 24 << 20;

  private final Path folder;
  private final long large;

  LowMemoryDirectory(Path folder, long large) throws IOException {
    super(FSDirectory.open(folder, NoLockFactory.INSTANCE));
    this.folder = folder;
    this.large = large;
  }

  @Override
  public IndexInput openInput(String name, IOContext context) throws IOException {
    if (name.startsWith("segments")) {
      // Read at every search, and unmapping a file stops all threads for a moment.
      return new Scattered(name, new RandomAccessFile(folder.resolve(name).toFile(), "r"));
    }
    return name.matches(".*\\.(pos|dvd)") && fileLength(name) >= large
        ? new Scattered(name, new RandomAccessFile(folder.resolve(name).toFile(), "r"))
        : in.openInput(name, context);
  }

  /** Lucene's own reader of this kind uses a channel, which one interrupted search would close. */
  private static final class Scattered extends BufferedIndexInput {
    private final RandomAccessFile file;
    private final long length;
    private boolean isClone;

    Scattered(String name, RandomAccessFile file) throws IOException {
      super(name, 2_048);
      this.file = file;
      this.length = file.length();
    }

    @Override
    protected void readInternal(ByteBuffer buffer) throws IOException {
      if (getFilePointer() + buffer.remaining() > length) {
        throw new EOFException("read past the end of " + this);
      }
      synchronized (file) {
        file.seek(getFilePointer());
        file.readFully(
            buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
      }
      buffer.position(buffer.limit());
    }

    @Override
    protected void seekInternal(long position) {}

    @Override
    public long length() {
      return length;
    }

    @Override
    public Scattered clone() {
      Scattered copy = (Scattered) super.clone();
      copy.isClone = true;
      return copy;
    }

    @Override
    public void close() throws IOException {
      if (!isClone) {
        file.close();
      }
    }
  }
}
