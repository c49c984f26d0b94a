package dev.selvedge.gateway.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One documented method and path, in the same form for Swagger 2 and OpenAPI 3.
 *
 * @param bodies the media types that it takes; empty if it takes no body
 * @param otherServer the host that serves it, if that is not the API's own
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
    @Nullable String otherServer) {
  /** Where a parameter travels. */
  public enum Place {
    PATH,
    QUERY,
    HEADER,
    COOKIE
  }

  /** A parameter. Its {@code style} is OpenAPI 3's, or {@code json} for one sent as JSON text. */
  public record Parameter(
      String name,
      Place in,
      boolean required,
      String description,
      String style,
      boolean explode,
      JsonNode schema) {}

  /** A body of one media type. {@code encoding} says how the fields of a form are written. */
  public record Media(String type, JsonNode schema, JsonNode encoding, @Nullable JsonNode example) {
    public boolean isJson() {
      return type.contains("json") || type.startsWith("*/");
    }
  }

  /** A documented reply. */
  public record Reply(String status, String description, @Nullable JsonNode schema) {}

  public List<Parameter> parametersIn(Place place) {
    return parameters.stream().filter(parameter -> parameter.in() == place).toList();
  }

  public String label() {
    return method + " " + path;
  }
}
