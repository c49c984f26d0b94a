package dev.selvedge.gateway.report;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads replies whose shapes vary between releases. What is absent is never taken for zero. */
public final class ReplyRows {
  private ReplyRows() {}

  /**
   * Every object that has the field, however the reply groups them, and also rows sent as columns.
   */
  public static List<JsonNode> with(JsonNode reply, String field) {
    if (reply.isObject() && member(reply, field).isPresent()) {
      return List.of(reply);
    }
    Optional<JsonNode> columns = member(reply, "column_def");
    if (columns.isPresent()) {
      return member(reply, "data").stream()
          .flatMap(JsonNode::valueStream)
          .<JsonNode>map(
              values -> {
                ObjectNode row = Json.object();
                IntStream.range(0, Math.min(values.size(), columns.get().size()))
                    .forEach(i -> row.set(columns.get().path(i).asString(""), values.path(i)));
                return row;
              })
          .filter(row -> member(row, field).isPresent())
          .toList();
    }
    return reply.valueStream().flatMap(inner -> with(inner, field).stream()).toList();
  }

  public static Optional<Double> number(JsonNode row, String field) {
    return member(row, field).map(value -> value.asDouble(Double.NaN)).filter(Double::isFinite);
  }

  public static Optional<String> text(JsonNode row, String field) {
    return member(row, field)
        .filter(JsonNode::isValueNode)
        .map(value -> ControlCodes.oneLine(value.asString()))
        .filter(text -> !text.isEmpty());
  }

  /** A time in epoch milliseconds; zero and below mean none. */
  public static Optional<Instant> instant(JsonNode row, String field) {
    return number(row, field)
        .filter(millis -> millis > 0 && millis < 1e14)
        .map(millis -> Instant.ofEpochMilli(millis.longValue()));
  }

  private static Optional<JsonNode> member(JsonNode row, String field) {
    return Optional.ofNullable(row.get(field))
        .or(
            () ->
                row.propertyStream()
                    .filter(entry -> entry.getKey().equalsIgnoreCase(field))
                    .map(Map.Entry::getValue)
                    .findFirst())
        .filter(value -> !value.isNull());
  }
}
