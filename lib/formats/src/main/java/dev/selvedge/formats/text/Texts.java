package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns bytes into text, whichever editor or system saved them. */
public final class Texts {
  private static final int SNIFFED_BYTES = 8192;

  private Texts() {}

  /** Reads a whole text file as {@link #decode} does, refusing one over {@code maxBytes}. */
  public static String read(Path file, int maxBytes) {
    try (InputStream stream = Files.newInputStream(file)) {
      return read(stream, maxBytes, file.toString());
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  /** As {@link #read(Path, int)}, for a stream that messages call {@code name}. */
  public static String read(InputStream stream, int maxBytes, String name) throws IOException {
    byte[] bytes = stream.readNBytes(maxBytes + 1);
    if (bytes.length > maxBytes) {
      throw ToolError.tooLarge(
          name
              + " is over the limit of "
              + Units.bytes(maxBytes)
              + ". Check that it is the file you meant.");
    }
    return decode(bytes);
  }

  /** Decodes with {@link #charsetOf}, drops the byte order mark, and ends lines with LF. */
  public static String decode(byte[] bytes) {
    String text = new String(bytes, charsetOf(bytes));
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\ufeff') {
      start++;
    }
    return withUnixLineEnds(text.substring(start));
  }

  public static String withUnixLineEnds(String text) {
    return text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Drops the Markdown fence around text that was copied from a page; lines keep their numbers. */
  public static String unfenced(String text) {
    String bare = text.strip();
    int firstLineEnd = bare.indexOf('\n');
    if (!bare.startsWith("```") || !bare.endsWith("\n```")) {
      return text;
    }
    return text.substring(0, text.indexOf('`')) + bare.substring(firstLineEnd, bare.length() - 3);
  }

  /** UTF-16 or UTF-32 where the start shows it, else UTF-8, else Windows-1252. */
  public static Charset charsetOf(byte[] bytes) {
    return wideCharsetOf(bytes)
        .orElseGet(() -> looksLikeUtf8(bytes) ? UTF_8 : Charset.forName("windows-1252"));
  }

  /** The UTF-16 or UTF-32 form that a byte order mark, or the zeros around ASCII, give away. */
  public static Optional<Charset> wideCharsetOf(byte[] start) {
    if (startsWith(start, 0xFF, 0xFE, 0, 0)) {
      return Optional.of(Charset.forName("UTF-32LE"));
    }
    if (startsWith(start, 0, 0, 0xFE, 0xFF)) {
      return Optional.of(Charset.forName("UTF-32BE"));
    }
    if (startsWith(start, 0xFF, 0xFE) || isWideAscii(start, 0)) {
      return Optional.of(UTF_16LE);
    }
    if (startsWith(start, 0xFE, 0xFF) || isWideAscii(start, 1)) {
      return Optional.of(UTF_16BE);
    }
    return Optional.empty();
  }

  /** Whether the bytes are no text at all. */
  public static boolean isBinary(byte[] bytes) {
    if (wideCharsetOf(bytes).isPresent()) {
      return false;
    }
    int length = Math.min(bytes.length, SNIFFED_BYTES);
    int controls = 0;
    for (int i = 0; i < length; i++) {
      if (bytes[i] == 0) {
        return true;
      }
      if (bytes[i] > 0 && bytes[i] < ' ' && !Character.isWhitespace(bytes[i]) && bytes[i] != 0x1B) {
        controls++;
      }
    }
    return controls * 10 > length;
  }

  /** At most {@code max} characters, ending in an ellipsis if any were dropped. */
  public static String shorten(String text, int max) {
    return text.length() <= max ? text : head(text, max - 1).stripTrailing() + "…";
  }

  /** The first {@code max} characters, or one fewer so as not to split a surrogate pair. */
  public static String head(String text, int max) {
    if (text.length() <= max) {
      return text;
    }
    int end = Math.max(max, 0);
    return text.substring(
        0, end > 0 && Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end);
  }

  /** One stray byte must not turn a file full of well-formed UTF-8 into Windows-1252. */
  private static boolean looksLikeUtf8(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\ufffd') < 0) {
      return true;
    }
    long malformed = text.chars().filter(c -> c == '\ufffd').count();
    return text.chars().filter(c -> c > 0x7F).count() >= 2 * malformed
        || Arrays.equals(text.getBytes(UTF_8), bytes);
  }

  private static boolean isWideAscii(byte[] bytes, int offset) {
    int length = Math.min(bytes.length, 16) & ~1;
    for (int i = 0; i < length; i += 2) {
      if (bytes[i + offset] < '\t' || bytes[i + 1 - offset] != 0) {
        return false;
      }
    }
    return length >= 6;
  }

  private static boolean startsWith(byte[] bytes, int... prefix) {
    return bytes.length >= prefix.length
        && IntStream.range(0, prefix.length).allMatch(i -> (bytes[i] & 0xFF) == prefix[i]);
  }
}
