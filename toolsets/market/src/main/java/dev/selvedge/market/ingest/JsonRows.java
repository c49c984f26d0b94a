package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Reads the innermost lists or objects of JSON as a table's lines, without holding the file. CCXT,
 * freqtrade and Binance's API write lists; pandas writes objects, whose keys are the header. Python
 * writes NaN, which JSON lacks.
 */
final class JsonRows {
  private static final int MOST_CELLS = 1_000;

  private JsonRows() {}

  /** Closes the stream. Rows are numbered from 1. */
  static void read(InputStream stream, Csv.Reader reader) throws IOException {
    try (stream;
        JsonParser parser =
            JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .build()
                .createParser(ObjectReadContext.empty(), Texts.reader(stream))) {
      Map<String, String> cells = new LinkedHashMap<>();
      List<String> header = List.of();
      boolean innermost = false;
      long number = 0;
      String list = null;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isStructStart()) {
          cells.clear();
          innermost = true;
        } else if (token.isScalarValue()) {
          if (cells.size() >= MOST_CELLS) {
            throw ToolError.invalid(
                "It is no list of candles. Write a list of [time, open, high, low, close, volume],"
                    + " or of objects with those keys.");
          }
          cells.put(
              requireNonNullElse(parser.currentName(), "#" + cells.size()),
              token == JsonToken.VALUE_NULL ? "" : parser.getString());
        } else if (token.isStructEnd() && cells.isEmpty()) {
          innermost = false;
        } else if (token.isStructEnd() && innermost) {
          innermost = false;
          boolean keyed = token == JsonToken.END_OBJECT;
          if (keyed
              && cells.size() > 1
              && cells.keySet().stream().allMatch(it -> it.matches("\\d+"))) {
            throw ToolError.invalid(
                "It is stored by column. In pandas, write it with orient='records', or as CSV.");
          }
          TokenStreamContext parent = parser.streamReadContext();
          String name =
              parent.inArray() && cells.size() >= 5 ? parent.getParent().currentName() : null;
          if (name != null && list != null && !name.equals(list)) {
            throw ToolError.invalid(
                "It has several lists of candles, '"
                    + Texts.shorten(list, 40)
                    + "' and '"
                    + Texts.shorten(name, 40)
                    + "'. Export one instrument to a file.");
          }
          list = name != null ? name : list;
          if (keyed && header.isEmpty() && cells.size() >= 3) {
            header = List.copyOf(cells.keySet());
            reader.accept(0, header);
          }
          if (keyed && !header.isEmpty() && cells.containsKey(header.getFirst())) {
            refuseNewKeys(cells, header, number + 1);
          }
          if (!reader.accept(
              ++number,
              keyed && !header.isEmpty()
                  ? header.stream().map(it -> cells.getOrDefault(it, "")).toList()
                  : List.copyOf(cells.values()))) {
            return;
          }
        }
      }
    } catch (JacksonException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "It is not valid JSON"
              + (e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr())
              + ". Export it again.",
          e);
    }
  }

  /** The first row's keys are the columns, so a value under another would be lost. */
  private static void refuseNewKeys(Map<String, String> cells, List<String> header, long number) {
    cells.forEach(
        (key, value) -> {
          if (!value.isEmpty() && !header.contains(key)) {
            throw ToolError.invalid(
                "Row "
                    + number
                    + " has '"
                    + Texts.shorten(key, 40)
                    + "', which the first row lacks. Give the first row every key, with null where"
                    + " it has no value.");
          }
        });
  }
}
