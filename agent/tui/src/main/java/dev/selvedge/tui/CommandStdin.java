package dev.selvedge.tui;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The lines that the person enters while a command runs, as that command's standard input. */
final class CommandStdin extends InputStream {
  private final BlockingQueue<byte[]> lines = new LinkedBlockingQueue<>();
  private InputStream current = InputStream.nullInputStream();

  void add(String line) {
    lines.add((line + "\n").getBytes(UTF_8));
  }

  List<String> unread() {
    return lines.stream().map(line -> new String(line, UTF_8).stripTrailing()).toList();
  }

  @Override
  public int read() throws IOException {
    return awaited().read();
  }

  @Override
  public int read(byte[] buffer, int start, int length) throws IOException {
    return awaited().read(buffer, start, length);
  }

  private InputStream awaited() throws IOException {
    try {
      if (current.available() == 0) {
        current = new ByteArrayInputStream(lines.take());
      }
      return current;
    } catch (InterruptedException _) {
      throw new InterruptedIOException("it was cancelled");
    }
  }
}
