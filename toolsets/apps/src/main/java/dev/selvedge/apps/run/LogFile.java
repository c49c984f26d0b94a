package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * Reads one workload's output, which {@code workload.sh} writes and rotates by renaming. A position
 * holds an offset and a hash of the file's identity, so a reader follows a file that was renamed.
 */
record LogFile(Path file) {
  private static final int KEPT = 3;
  private static final int MAX_TAIL = 1 << 20;
  private static final int BYTES_PER_LINE = 1_000;

  /** Together they leave a position exact in a JavaScript number. */
  private static final int OFFSET_BITS = 34;

  private static final int IDENTITY_BITS = 19;

  /** One of the files, as it is now. */
  private record Part(Path path, long identity, long size) {
    static Part of(Path path) {
      try {
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        return new Part(
            path,
            Math.floorMod(Objects.hashCode(now.fileKey()), (1 << IDENTITY_BITS) - 1) + 1L,
            now.size());
      } catch (NoSuchFileException _) {
        return new Part(path, 0, 0);
      } catch (IOException e) {
        throw ToolError.io("read " + path, e);
      }
    }

    long position(long offset) {
      return (identity << OFFSET_BITS) | offset;
    }

    byte[] read(long from, long to) {
      try (InputStream stream =
          to > from ? Files.newInputStream(path) : InputStream.nullInputStream()) {
        return stream.skip(from) < from ? new byte[0] : stream.readNBytes((int) (to - from));
      } catch (NoSuchFileException _) {
        return new byte[0];
      } catch (IOException e) {
        throw ToolError.io("read " + path, e);
      }
    }

    String last(long bytes) {
      String text = new String(read(Math.max(0, size - bytes), size), UTF_8);
      return size > bytes ? afterFirstLine(text) : text;
    }
  }

  Path folder() {
    return requireNonNull(file.getParent());
  }

  Path create() {
    Folders.createPrivate(folder());
    return file;
  }

  /** Reads a bounded piece, so it costs the same however large the log is. */
  Runner.Output tail(String stream, int lines, Map<String, Long> after) {
    Long known = after.get(stream);
    while (true) {
      Part before = part(0);
      Runner.Output output = known == null ? end(stream, lines) : readOn(stream, known);
      if (part(0).identity() == before.identity()) {
        return output; // Else it was rotated meanwhile.
      }
    }
  }

  private Runner.Output end(String stream, int lines) {
    long room = Math.min(MAX_TAIL, (lines + 64L) * BYTES_PER_LINE);
    Part current = part(0);
    String text = (current.size() > room ? "" : part(1).last(room)) + current.last(room);
    return new Runner.Output(LocalRunner.DEVICE, stream, text, current.position(current.size()));
  }

  private Runner.Output readOn(String stream, long position) {
    long offset = position & ((1L << OFFSET_BITS) - 1);
    int age = 0;
    while (age <= KEPT && (part(age).position(offset) != position || part(age).size() < offset)) {
      age++;
    }
    if (age > KEPT || position == 0) {
      age = KEPT; // All that is kept is new to this reader.
      offset = 0;
    }
    while (age > 0 && offset >= part(age).size() && part(0).identity() != 0) {
      age--;
      offset = 0;
    }
    Part part = part(age);
    byte[] bytes = part.read(offset, Math.min(part.size(), offset + MAX_TAIL));
    int whole = bytes.length;
    while (whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    if (whole == 0 && (age > 0 || bytes.length == MAX_TAIL)) {
      whole = bytes.length; // No end of this line will come within reach.
    }
    String text = new String(bytes, 0, whole, UTF_8);
    boolean midLine =
        offset > 0 && whole > 0 && !Arrays.equals(part.read(offset - 1, offset), new byte[] {'\n'});
    return new Runner.Output(
        LocalRunner.DEVICE,
        stream,
        midLine ? afterFirstLine(text) : text,
        part.position(offset + whole));
  }

  /** A line that was entered midway may hold the end of a value, which could not be recognised. */
  static String afterFirstLine(String text) {
    return text.substring(text.indexOf('\n') < 0 ? text.length() : text.indexOf('\n') + 1);
  }

  private Part part(int age) {
    return Part.of(age == 0 ? file : file.resolveSibling(file.getFileName() + "." + age));
  }
}
