package dev.selvedge.mcp.stdio;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines, holding no more of one than a limit and a byte. */
public final class LineReader {
  private final InputStream in;
  private final int limit;

  public LineReader(InputStream in, int limit) {
    this.in = new BufferedInputStream(in);
    this.limit = limit;
  }

  /**
   * The next line that is not blank, or null at the end. An overlong one comes back over the limit.
   */
  public byte @Nullable [] next() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next >= 0; next = in.read()) {
      boolean blank = next == ' ' || next == '\t' || next == '\r' || next == '\n';
      if (blank && line.size() == 0) {
        continue;
      }
      if (next == '\n') {
        break;
      }
      if (line.size() <= limit) {
        line.write(next);
      }
    }
    return line.size() == 0 ? null : line.toByteArray();
  }
}
