package dev.selvedge.formats.json;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;

/** Reads objects that were saved as one array, or indented, holding only one of them at a time. */
final class JsonSequence {
  private static final int SNIFFED = 256;
  private static final Pattern START = Pattern.compile("\\s*+(?:\\[\\s*+[{\\]]|\\{\\R\\s++\")");

  private JsonSequence() {}

  /** Consumes nothing. */
  static boolean isAhead(BufferedReader reader) throws IOException {

    reader.mark(SNIFFED);
    char[] head = new char[SNIFFED];
    int length = Math.max(0, reader.read(head));
    reader.reset();
    return START.matcher(new String(head, 0, length)).lookingAt();
  }

  /** No line marks where the next value starts, so the first fault ends the reading. */
  static void read(Reader text, JsonLines.Limit limit, JsonLines.Listener listener)
      throws IOException {
    Metered reader = new Metered(text, limit.characters());
    long line = 1;
    try (JsonParser parser = Json.parser(reader)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          line = parser.currentTokenLocation().getLineNr();
          JsonNode value = Json.next(parser);
          reader.count = 0;
          listener.value(line, value);
        }
      }
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException e) {
      listener.problem(line, Json.refusal(e, "The file").getMessage() + " The rest was not read.");
    } catch (Overlong _) {
      listener.problem(line, "A value " + limit.excess() + " The rest was not read.");
    }
  }

  private static final class Overlong extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Counts what is read for one value, to within the parser's buffer. */
  private static final class Metered extends FilterReader {
    private final int limit;
    private long count;

    Metered(Reader reader, int limit) {
      super(reader);
      this.limit = limit;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (count > limit) {
        throw new Overlong();
      }
      int filled = super.read(buffer, offset, length);
      count += Math.max(0, filled);
      return filled;
    }
  }
}
