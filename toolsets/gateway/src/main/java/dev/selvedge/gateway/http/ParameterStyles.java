package dev.selvedge.gateway.http;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.Operation;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Writes values in the parameter styles of OpenAPI. */
public final class ParameterStyles {
  private ParameterStyles() {}

  /** For a query or a form. */
  public static List<Pair> pairs(String name, JsonNode value, String style, boolean explode) {
    if (style.equals("json") || style.equals("text")) {
      return List.of(new Pair(name, value.isString() ? value.asString() : Json.compact(value)));
    }
    if (style.equals("deepObject") || value.valueStream().anyMatch(JsonNode::isContainer)) {
      return deep(name, value).toList();
    }
    if (explode && value.isContainer()) {
      return value.isArray()
          ? value.valueStream().map(item -> new Pair(name, text(item))).toList()
          : value
              .propertyStream()
              .map(entry -> new Pair(entry.getKey(), text(entry.getValue())))
              .toList();
    }
    String delimiter =
        switch (style) {
          case "spaceDelimited" -> "%20";
          case "pipeDelimited" -> "%7C";
          case "tabDelimited" -> "%09";
          default -> ",";
        };
    return List.of(new Pair(name, items(value, false, text -> text), delimiter, false));
  }

  /** For a path or a header; {@code escape} is applied to the data and not to the punctuation. */
  public static String inline(
      Operation.Parameter parameter, JsonNode value, UnaryOperator<String> escape) {
    List<String> items = items(value, parameter.explode(), escape);
    String name = ";" + parameter.name() + "=";
    return switch (parameter.style()) {
      case "json" -> escape.apply(Json.compact(value));
      case "label" -> "." + String.join(parameter.explode() ? "." : ",", items);
      case "matrix" ->
          parameter.explode() && value.isObject()
              ? ";" + String.join(";", items)
              : name + String.join(parameter.explode() ? name : ",", items);
      case "spaceDelimited" -> String.join(escape.apply(" "), items);
      case "pipeDelimited" -> String.join(escape.apply("|"), items);
      default -> String.join(",", items);
    };
  }

  private static List<String> items(
      JsonNode value, boolean withEquals, UnaryOperator<String> escape) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .flatMap(
              entry -> {
                String key = escape.apply(entry.getKey());
                String member = escape.apply(text(entry.getValue()));
                return withEquals ? Stream.of(key + "=" + member) : Stream.of(key, member);
              })
          .toList();
    }
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .map(ParameterStyles::text)
        .map(escape)
        .toList();
  }

  private static Stream<Pair> deep(String name, JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .flatMap(entry -> deep(name + "[" + entry.getKey() + "]", entry.getValue()));
    }
    return value.isArray()
        ? IntStream.range(0, value.size())
            .boxed()
            .flatMap(i -> deep(name + "[" + i + "]", value.get(i)))
        : Stream.of(new Pair(name, text(value)));
  }

  public static String text(JsonNode value) {

    return value.isContainer() ? Json.compact(value) : value.isNull() ? "" : value.asString();
  }
}
