package dev.selvedge.gateway.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One documented method and path, in the same form for Swagger 2 and OpenAPI 3.
 *
 * @param bodies the media types that it takes; empty if it takes no body
 * @param otherServer the host that serves it, if that is not the API's own
 * @param basePath what its own {@code servers} put before its path, in place of the spec's
 * @param unsupported the part of the spec that keeps it from being sent
 */
public record Operation(
    String method,
    String path,
    String summary,
    String description,
    String operationId,
    List<String> tags,
    boolean deprecated,
    List<Parameter> parameters,
    boolean bodyRequired,
    List<Media> bodies,
    List<Reply> replies,
    @Nullable String otherServer,
    @Nullable String basePath,
    @Nullable String unsupported) {
  /** Where a parameter travels. */
  public enum Place {
    PATH,
    QUERY,
    HEADER,
    COOKIE
  }

  /**
   * A parameter. Its {@code style} is OpenAPI 3's, or {@code json} or {@code text} for one with a
   * media type.
   */
  public record Parameter(
      String name,
      Place in,
      boolean required,
      String description,
      String style,
      boolean explode,
      boolean allowReserved,
      JsonNode schema) {}

  /** A body of one media type. {@code encoding} says how the fields of a form are written. */
  public record Media(String type, JsonNode schema, JsonNode encoding, @Nullable JsonNode example) {
    public boolean isJson() {
      return type.contains("json") || type.startsWith("*/");
    }

    public boolean isJsonSequence() {
      return type.matches(".*(jsonl|ndjson|json-seq).*");
    }

    /** Whether a media type, or a range such as {@code image/*}, takes in another type. */
    public static boolean covers(String range, String type) {
      String bare = range.replaceFirst("\\s*;.*", "");
      return bare.equals("*/*")
          || (bare.endsWith("/*")
              ? type.startsWith(bare.replace("*", ""))
              : bare.equals(type.replaceFirst("\\s*;.*", "")));
    }
  }

  /** A documented reply. */
  public record Reply(
      String status, String description, @Nullable JsonNode schema, List<String> headers) {}

  public List<Parameter> parametersIn(Place place) {
    return parameters.stream().filter(parameter -> parameter.in() == place).toList();
  }

  public String label() {
    return method + " " + path;
  }
}
