package dev.selvedge.market.sector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.market.ingest.Csv;
import dev.selvedge.market.store.Symbols;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads sector tags: a table, a map from sectors to symbols, or Binance's exchangeInfo. */
final class TagFile {
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_TAGS = 20_000;
  private static final int MOST_TITLE_LINES = 20;
  private static final int LISTED = 25;
  private static final Pattern SYMBOL_HEADING =
      Pattern.compile("(?i)symbol|ticker|pair|market|coin|asset");
  private static final Pattern SECTOR_HEADING =
      Pattern.compile("(?i)(sector|tag|group|theme)s?|categor(y|ies)");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][^\\p{C}]{0,59}");

  private final SectorGrouper roll = new SectorGrouper();

  private final List<String> skipped = new ArrayList<>();
  private int tags;

  private TagFile() {}

  static TagFile read(Path path) {
    TagFile file = new TagFile();
    String text = Texts.unfenced(Texts.read(path, MOST_BYTES));
    String name = String.valueOf(path.getFileName());
    if (name.matches("(?i).*\\.ya?ml")) {
      file.readTree(Yaml.parse(text, name).tree());
    } else if (name.matches("(?i).*\\.json") || text.stripLeading().startsWith("{")) {
      file.readTree(Json.parse(text, name));
    } else {
      file.readTable(text);
    }
    if (file.tags == 0) {
      throw ToolError.invalid(
          name
              + " holds no tag. Give a table with the columns symbol and sector, a map such as"
              + " `layer1: [avaxusdt]` in a .yaml or .json file, or Binance's exchangeInfo."
              + file.skipped.stream().limit(1).map(it -> " " + it).collect(joining()));
    }
    return file;
  }

  List<Sectors.Sector> sectors() {
    return roll.sectors();
  }

  /** The first of the entries that were left out, each with its reason. */
  List<String> skipped() {
    return skipped;
  }

  private void readTree(JsonNode tree) {
    if (tree.at("/symbols/0").isObject()) {
      for (JsonNode market : tree.path("symbols")) {
        for (JsonNode sector : market.path("underlyingSubType")) {
          add(sector.asString(""), market.path("symbol").asString(""), "symbols");
        }
      }
      return;
    }
    (tree.path("sectors").isObject() ? tree.path("sectors") : tree)
        .forEachEntry(
            (sector, members) ->
                (members.isArray() ? members.valueStream() : Stream.of(members))
                    .flatMap(it -> parts(it.asString("?")))
                    .forEach(symbol -> add(sector, symbol, Texts.shorten(sector, 60))));
  }

  private void readTable(String text) {
    record Row(long line, List<String> cells) {}
    List<Row> rows = new ArrayList<>();
    try {
      Csv.read(
          new ByteArrayInputStream(text.getBytes(UTF_8)),
          _ -> {},
          (line, cells) -> {
            if (!cells.stream().allMatch(String::isBlank)) {
              rows.add(new Row(line, cells));
            }
            return rows.size() <= MOST_TAGS + MOST_TITLE_LINES + 1;
          });
    } catch (IOException e) {
      throw ToolError.io("read the tags", e);
    }
    if (rows.size() > MOST_TAGS + MOST_TITLE_LINES + 1) {
      throw tooMany();
    }
    for (int header = 0; header < Math.min(rows.size(), MOST_TITLE_LINES + 1); header++) {
      List<Integer> symbols = columns(rows.get(header).cells(), SYMBOL_HEADING);
      List<Integer> sectors = columns(rows.get(header).cells(), SECTOR_HEADING);
      if (!symbols.isEmpty() && !sectors.isEmpty()) {
        for (Row row : rows.subList(header + 1, rows.size())) {
          String symbol = cell(row.cells(), symbols.getFirst());
          sectors.stream()
              .flatMap(column -> parts(cell(row.cells(), column)))
              .forEach(sector -> add(sector, symbol, "Line " + row.line()));
        }
        return;
      }
    }
  }

  private static List<Integer> columns(List<String> headings, Pattern wanted) {
    return IntStream.range(0, headings.size())
        .filter(c -> wanted.matcher(headings.get(c).strip()).matches())
        .boxed()
        .toList();
  }

  private static String cell(List<String> cells, int column) {
    return column < cells.size() ? cells.get(column).strip() : "";
  }

  private static Stream<String> parts(String list) {
    return Pattern.compile("[,;|]")
        .splitAsStream(list)
        .map(String::strip)
        .filter(it -> !it.isEmpty());
  }

  private void add(String sector, String written, String place) {
    Optional<String> symbol = Symbols.of(written);
    if (symbol.isEmpty() || !NAME.matcher(sector).matches()) {
      if (skipped.size() < LISTED) {
        skipped.add(
            place
                + ": '"
                + Texts.shorten(symbol.isEmpty() ? written : sector, 40)
                + (symbol.isEmpty()
                    ? "' is not a symbol."
                    : "' is not a sector's name, which has up to 60 characters."));
      }
      return;
    }
    if (++tags > MOST_TAGS) {
      throw tooMany();
    }
    roll.add(sector, symbol.get());
  }

  private static ToolError tooMany() {
    return ToolError.tooLarge("A file may hold 20,000 tags. Split it by sector.");
  }
}
