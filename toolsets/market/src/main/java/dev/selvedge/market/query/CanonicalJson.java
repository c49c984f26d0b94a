package dev.selvedge.market.query;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** JSON in one spelling: keys sorted, no spaces, and numbers as RFC 8785 writes them. */
public final class CanonicalJson {
  private CanonicalJson() {}

  public static String hash(Object value) {
    return Sha256.of(text(Json.tree(value)));
  }

  public static String text(JsonNode node) {
    if (node.isObject()) {
      return node.propertyNames().stream()
          .sorted()
          .map(name -> Json.compact(name) + ":" + text(node.path(name)))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (node.isArray()) {
      return node.valueStream().map(CanonicalJson::text).collect(Collectors.joining(",", "[", "]"));
    }
    return node.isNumber() ? number(node.doubleValue()) : node.toString();
  }

  public static String number(double value) {
    if (!Double.isFinite(value)) {
      throw ToolError.invalid("The document holds a number that is too large. Check its exponent.");
    }
    BigDecimal exact = BigDecimal.valueOf(value).stripTrailingZeros();
    double size = Math.abs(value);
    return size == 0 || (size >= 1e-6 && size < 1e21)
        ? exact.toPlainString()
        : exact.toString().toLowerCase(Locale.ROOT);
  }

  /** Opens JSON that a client sent as a string, and leaves any other value alone. */
  public static JsonNode unquoted(JsonNode node, String name) {
    return node.isString() && node.asString().stripLeading().matches("(?s)[\\[{].*")
        ? Json.parse(node.asString(), name)
        : node;
  }
}
