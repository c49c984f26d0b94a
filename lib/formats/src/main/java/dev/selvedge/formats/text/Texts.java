package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns bytes into text, whichever editor or system saved them. */
public final class Texts {
  private static final int SNIFFED_BYTES = 8192;

  private Texts() {}

  /**
   * Reads a whole text file as {@link #decode(byte[], String)} does, refusing one over {@code
   * maxBytes}.
   */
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
    return decode(bytes, name);
  }

  /** As {@link #decode(byte[])}, but refuses what cannot be read whole. */
  public static String decode(byte[] bytes, String name) {
    TextEncoding encoding = TextEncoding.detect(bytes);
    String text = withUnixLineEnds(withoutMark(encoding.decode(bytes)));
    int damaged = text.indexOf('\ufffd');
    if (damaged >= 0 && !encoding.roundTrips(bytes)) {
      throw ToolError.invalid(
          name
              + " is damaged, or in an encoding that cannot be told: line "
              + text.substring(0, damaged + 1).lines().count()
              + " is not valid "
              + encoding.charset()
              + ". Save it as UTF-8.");
    }
    if (head(text, 2).indexOf(0) >= 0) {
      throw ToolError.invalid(
          name + " is not text, or is UTF-16 without a byte order mark. Save it as UTF-8.");
    }
    return text;
  }

  /**
   * The text without its byte order mark, and with lines ended by LF. What cannot be read shows as
   * U+FFFD, which suits a log or a scan. The audit and all that serves a skill decode with this.
   */
  public static String decode(byte[] bytes) {
    return withUnixLineEnds(withoutMark(TextEncoding.detect(bytes).decode(bytes)));
  }

  /** For a stream too long to hold: UTF-8, or what its byte order mark states. */
  public static BufferedReader reader(InputStream raw) throws IOException {
    PushbackInputStream stream = new PushbackInputStream(raw, 4);
    byte[] start = stream.readNBytes(4);
    TextEncoding encoding = TextEncoding.stated(start);
    int mark = encoding.encode("").length;
    stream.unread(start, mark, start.length - mark);
    return new BufferedReader(new InputStreamReader(stream, encoding.charset()));
  }

  /** Files that were joined or saved twice have marks that decoding leaves. */
  public static String withoutMark(String text) {
    return text.startsWith("\ufeff") ? text.replaceFirst("\ufeff++", "") : text;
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

  /** Whether the bytes are no text at all. */
  public static boolean isBinary(byte[] bytes) {
    if (!TextEncoding.stated(bytes).charset().equals(UTF_8)) {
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
}
