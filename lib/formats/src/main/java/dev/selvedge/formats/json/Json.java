package dev.selvedge.formats.json;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ExactNumbers;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.Reader;
import java.io.StringReader;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Converts between JSON text, trees and records. */
public final class Json {
  public static final int MAX_DEPTH = 200;

  private static final Pattern PARSER_JARGON =
      Pattern.compile(
          "\\s*\\((?:start marker|for \\w+ starting|not recognized|bound as|from `).*|: enable `.*",
          Pattern.DOTALL);

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .addModule(ExactNumbers.module())
          .build();

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** Parses text that messages call {@code name}. Comments and trailing commas are accepted. */
  public static JsonNode parse(String text, String name) {
    return parse(text, name, MAPPER::readTree);
  }

  /** The same for JSON5, but for its hexadecimal numbers. */
  public static JsonNode parseJson5(String text, String name) {
    return parse(
        text,
        name,
        MAPPER
                .reader()
                .withFeatures(
                    JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                    JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            ::readTree);
  }

  /** Whether the text opens a JSON object, after any blanks and comments. */
  public static boolean opensObject(String text) {
    try (JsonParser parser = parser(new StringReader(text))) {
      return parser.nextToken() == JsonToken.START_OBJECT;
    } catch (JacksonException _) {
      return false;
    }
  }

  static JsonParser parser(Reader reader) {
    return MAPPER.createParser(reader);
  }

  /** Reads the value at a parser's current token, and leaves what follows it. */
  static JsonNode next(JsonParser parser) {
    return MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(parser);
  }

  private static JsonNode parse(String text, String name, Function<String, JsonNode> reader) {
    try {
      JsonNode tree = reader.apply(Texts.withoutMark(text));
      if (tree.isMissingNode()) {
        throw ToolError.invalid(name + " is empty, but JSON was expected.");
      }
      return tree;
    } catch (JacksonException e) {
      throw refusal(e, name);
    }
  }

  static ToolError refusal(JacksonException e, String name) {
    if (e instanceof StreamConstraintsException) {
      return new ToolError(
          ErrorCode.TOO_LARGE,
          name + " is nested over " + MAX_DEPTH + " levels deep, or holds an overlong value.",
          e);
    }
    TokenStreamLocation at = e.getLocation();
    String where =
        at == null || at.getLineNr() < 1
            ? ""
            : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    String why =
        e.getOriginalMessage().startsWith("Trailing token")
            ? "more follows the end of the first value"
            : PARSER_JARGON.matcher(e.getOriginalMessage()).replaceFirst("");
    return new ToolError(
        ErrorCode.VALIDATION,
        name + " is not valid JSON" + where + ": " + Texts.shorten(why, 160) + ".",
        e);
  }

  /** A record as a tree, with fields in snake case and null ones left out. */
  public static JsonNode tree(Object value) {
    return JsonTreeWriter.of(value);
  }

  /** A record or a tree as JSON on one line. */
  public static String compact(Object value) {
    return visible(MAPPER.writeValueAsString(tree(value)));
  }

  public static String pretty(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    return visible(
        MAPPER
            .writer()
            .with(
                new DefaultPrettyPrinter(separators)
                    .withArrayIndenter(lines)
                    .withObjectIndenter(lines))
            .writeValueAsString(tree(value)));
  }

  /** Writes invisible characters as escapes, which a reader can see and a parser reads the same. */
  private static String visible(String json) {
    if (json.codePoints().noneMatch(Json::isInvisible)) {
      return json;
    }
    StringBuilder shown = new StringBuilder();
    for (int point : json.codePoints().toArray()) {
      for (char unit : Character.toChars(point)) {
        shown.append(isInvisible(point) ? "\\u%04x".formatted((int) unit) : unit);
      }
    }
    return shown.toString();
  }

  static boolean isInvisible(int point) {
    return point >= 0x7F
        && (point <= 0x9F
            || Character.getType(point) == Character.FORMAT
            || point == 0x2028
            || point == 0x2029
            || point == 0xFFFE
            || point == 0xFFFF
            || (point >= 0xE0000 && point <= 0xE01EF));
  }

  /** Checks a tree against a type and builds the value. An unknown field is refused. */
  public static <T> T bind(JsonNode tree, Class<T> type) {
    return Binder.STRICT.bind(tree, type, "");
  }

  /** Reads what {@link #compact} stored, or someone else's document: unknown fields are ignored. */
  public static <T> T read(String text, Class<T> type) {
    return Binder.TOLERANT.bind(parse(text, "The document"), type, "");
  }

  /** A copy in which every string has been changed. Keys stay as they are. */
  public static JsonNode mapStrings(JsonNode tree, UnaryOperator<String> change) {
    return switch (tree) {
      case ObjectNode object -> {
        ObjectNode changed = object();
        object.forEachEntry((key, value) -> changed.set(key, mapStrings(value, change)));
        yield changed;
      }
      case ArrayNode array ->
          array().addAll(array.valueStream().map(item -> mapStrings(item, change)).toList());
      default -> tree.isString() ? tree(change.apply(tree.asString())) : tree;
    };
  }
}
