package dev.selvedge.formats.json;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Reads a file with one JSON value to a line, plain, gzip or xz, in which bad lines stop nothing.
 * The same objects may be saved as one array, or indented over several lines each.
 */
public final class JsonLines {
  /** Hears of each line that is neither blank nor a comment, with its number from 1. */
  public interface Listener {
    void value(long line, JsonNode value);

    void problem(long line, String reason);
  }

  /** A comment, or the fence around what was copied from a page. */
  private static final Pattern ASIDE = Pattern.compile("\\s*+(?:#|//|```)");

  /** The most characters in one value, and what is said of a longer one. */
  record Limit(int characters, String excess) {
    static Limit of(int wanted) {
      int most = (int) Math.min(wanted, HeapLimit.roomFor(8));
      return new Limit(
          most,
          most < wanted
              ? "is too long for the memory that Selvedge has. " + HeapLimit.ADVICE
              : "is over the limit of " + Units.number(most) + " characters.");
    }
  }

  private JsonLines() {}

  /** Reads to the end. A line over {@code maxLine} characters is reported, never held. */
  public static void read(Path file, int maxLine, Listener listener) throws IOException {
    try (InputStream raw = Files.newInputStream(file)) {
      read(raw, maxLine, listener);
    }
  }

  /** As {@link #read(Path, int, Listener)}; it closes the stream. */
  public static void read(InputStream raw, int maxLine, Listener listener) throws IOException {
    try (BufferedReader reader = Texts.reader(Compression.unpack(raw))) {
      Limit limit = Limit.of(maxLine);
      if (JsonSequence.isAhead(reader)) {
        JsonSequence.read(reader, limit, listener);
      } else {
        split(reader, limit, listener);
      }
    }
  }

  private static void split(Reader reader, Limit limit, Listener listener) throws IOException {
    char[] buffer = new char[1 << 16];
    StringBuilder line = new StringBuilder();
    long number = 1;
    char previous = 0;
    for (int filled = reader.read(buffer); filled >= 0; filled = reader.read(buffer)) {
      int start = 0;
      for (int i = 0; i < filled; i++) {
        char c = buffer[i];
        if (c == '\n' || c == '\r') {
          if (c == '\r' || previous != '\r') {
            finish(line.append(buffer, start, i - start), number++, limit, listener);
          }
          start = i + 1;
        }
        previous = c;
      }
      if (line.length() <= limit.characters()) {
        line.append(buffer, start, filled - start);
      }
    }
    finish(line, number, limit, listener);
  }

  private static void finish(StringBuilder line, long number, Limit limit, Listener listener) {
    if (line.length() > limit.characters()) {
      line.setLength(0);
      listener.problem(number, "The line " + limit.excess());
      return;
    }
    String text = Texts.withoutMark(line.toString());
    line.setLength(0);
    if (text.isBlank() || ASIDE.matcher(text).lookingAt()) {
      return;
    }
    JsonNode value;
    try {
      value = Json.parse(text, "The line");
    } catch (ToolError e) {
      listener.problem(number, e.getMessage().replace("at line 1, column", "at column"));
      return;
    }
    listener.value(number, value);
  }
}
