package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.spec.Operation;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request that fits the spec.
 *
 * @param path below the base path, as the server will read it
 * @param encodedPath the same, as it is sent
 * @param media the media type of the body, if there is one
 */
public record ValidatedRequest(
    Operation operation,
    String path,
    String encodedPath,
    List<Pair> query,
    List<Pair> headers,
    Operation.@Nullable Media media,
    @Nullable JsonNode body) {
  /** A name with one value. {@code delimiter} joins the items of a list, and is sent as it is. */
  public record Pair(String name, List<String> items, String delimiter, boolean allowReserved) {
    public Pair(String name, String value) {
      this(name, List.of(value), "", false);
    }

    public Pair keepingReserved() {
      return new Pair(name, items, delimiter, true);
    }

    public String value() {
      return String.join(delimiter.isEmpty() ? "" : URLDecoder.decode(delimiter, UTF_8), items);
    }

    public String encoded() {
      return PercentEncoding.encode(name)
          + "="
          + items.stream()
              .map(
                  item ->
                      allowReserved
                          ? PercentEncoding.encodeKeeping(item, ":/?@!$'()*,;")
                          : PercentEncoding.encode(item))
              .collect(joining(delimiter));
    }
  }

  public String method() {
    return operation.method();
  }

  public Optional<String> queryValue(String name) {
    return query.stream().filter(pair -> pair.name().equals(name)).map(Pair::value).findFirst();
  }

  public ValidatedRequest withQuery(List<Pair> other) {
    return new ValidatedRequest(operation, path, encodedPath, other, headers, media, body);
  }

  public ValidatedRequest withBody(JsonNode other) {
    return new ValidatedRequest(operation, path, encodedPath, query, headers, media, other);
  }

  /** Names and values as an object, in which a repeated name has a list. */
  public static @Nullable ObjectNode asTree(List<Pair> pairs) {
    ObjectNode tree = Json.object();
    pairs.stream()
        .collect(
            Collectors.groupingBy(
                Pair::name,
                LinkedHashMap::new,
                Collectors.mapping(Pair::value, Collectors.toList())))
        .forEach(
            (name, values) ->
                tree.set(name, Json.tree(values.size() == 1 ? values.getFirst() : values)));
    return pairs.isEmpty() ? null : tree;
  }
}
