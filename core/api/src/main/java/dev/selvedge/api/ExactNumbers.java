package dev.selvedge.api;

import java.math.BigDecimal;
import java.math.BigInteger;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads JSON numbers so that they are written back as they came. Every mapper needs it. */
public final class ExactNumbers {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private ExactNumbers() {}

  public static JacksonModule module() {
    return new SimpleModule("exact-numbers")
        .addDeserializer(JsonNode.class, new Trees())
        .addDeserializer(Number.class, new Numbers());
  }

  /** Takes a number in JSON's own syntax. */
  public static BigDecimal decimal(String written) {
    return new Written(written);
  }

  /** A double stands only for a number that it would spell the same. */
  private static Number number(JsonParser parser) {
    String text = parser.getString();
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return text.equals("-0") ? new Written(text) : parser.getNumberValue();
    }
    double rounded = Double.parseDouble(text);
    if (Double.toString(rounded).equals(text)) {
      return rounded;
    }
    try {
      // JSON5 has spellings such as +.5, which JSON has not.
      return text.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")
          ? new Written(text)
          : new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new StreamReadException(parser, "a number's exponent is out of range", e);
    }
  }

  /** Jackson writes a decimal by {@code toString}, which would turn 0.00000001 into 1E-8. */
  private static final class Written extends BigDecimal {
    private static final long serialVersionUID = 1;
    private final String text;

    Written(String text) {
      super(text);
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }

    /** Keeps the sign of a zero. */
    @Override
    public double doubleValue() {
      return Double.parseDouble(text);
    }
  }

  /** Serves the maps of plain values in which the MCP SDK holds arguments and results. */
  private static final class Numbers extends ValueDeserializer<Number> {
    @Override
    public Number deserialize(JsonParser parser, DeserializationContext context) {
      return parser.currentToken().isNumeric()
          ? number(parser)
          : (Number) context.handleUnexpectedToken(Number.class, parser);
    }
  }

  /** Recurses no deeper than the parser's limit of nesting. */
  private static final class Trees extends ValueDeserializer<JsonNode> {
    @Override
    public JsonNode deserialize(JsonParser parser, DeserializationContext context) {
      return switch (parser.currentToken()) {
        case START_OBJECT -> {
          ObjectNode object = NODES.objectNode();
          for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            object.set(name, deserialize(parser, context));
          }
          yield object;
        }
        case START_ARRAY -> {
          ArrayNode array = NODES.arrayNode();
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(deserialize(parser, context));
          }
          yield array;
        }
        case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
            switch (number(parser)) {
              case Integer whole -> NODES.numberNode(whole.intValue());
              case BigInteger whole -> NODES.numberNode(whole);
              case BigDecimal decimal -> NODES.numberNode(decimal);
              case Double rounded -> NODES.numberNode(rounded.doubleValue());
              case Number whole -> NODES.numberNode(whole.longValue());
            };
        case VALUE_STRING -> NODES.stringNode(parser.getString());
        case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
        case VALUE_NULL -> NODES.nullNode();
        default -> (JsonNode) context.handleUnexpectedToken(JsonNode.class, parser);
      };
    }

    @Override
    public JsonNode getNullValue(DeserializationContext context) {
      return NODES.nullNode();
    }
  }
}
