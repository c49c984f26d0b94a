package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request as a caller gave it, not yet checked. */
public record UncheckedRequest(
    String method,
    String path,
    ObjectNode pathParams,
    ObjectNode query,
    ObjectNode headers,
    @Nullable JsonNode body) {
  public static UncheckedRequest of(
      String method,
      String path,
      @Nullable ObjectNode pathParams,
      @Nullable ObjectNode query,
      @Nullable ObjectNode headers,
      @Nullable JsonNode body) {
    return new UncheckedRequest(
        method.strip().toUpperCase(Locale.ROOT),
        path,
        requireNonNullElse(pathParams, Json.object()),
        requireNonNullElse(query, Json.object()),
        requireNonNullElse(headers, Json.object()),
        body);
  }

  public static UncheckedRequest get(String path, ObjectNode query) {
    return of("GET", path, null, query, null, null);
  }
}
