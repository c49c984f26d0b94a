package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.ParameterStyles;
import dev.selvedge.gateway.http.PercentEncoding;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Follows the usual ways in which a list goes on. Only the query ever changes between pages. */
final class Paging {
  private static final Pattern NEXT_LINK = Pattern.compile("<([^>]++)>\\s*+;[^,<]*?rel=\"?next\"?");

  /** Where a reply keeps its cursor, and the parameters that may take it. */
  private record Cursor(String pointer, List<String> parameters) {
    Cursor(String pointer, String... parameters) {
      this(pointer, List.of(parameters));
    }
  }

  private static final List<Cursor> CURSORS =
      List.of(
          new Cursor("/metadata/continue", "continue"),
          new Cursor("/nextPageToken", "pageToken"),
          new Cursor("/next_page_token", "page_token"),
          new Cursor("/nextToken", "nextToken"),
          new Cursor("/next_cursor", "cursor", "after"),
          new Cursor("/nextCursor", "cursor", "after"),
          new Cursor("/response_metadata/next_cursor", "cursor"),
          new Cursor("/next_page", "page"));

  /** What follows a page. */
  sealed interface Next {
    record Page(ValidatedRequest request) implements Next {}

    record Elsewhere() implements Next {}

    record End() implements Next {}
  }

  private Paging() {}

  static Next after(
      ConnectedApi service, ValidatedRequest request, Response response, JsonNode body) {
    Optional<String> link =
        response.headers().allValues("link").stream()
            .map(NEXT_LINK::matcher)
            .filter(Matcher::find)
            .map(found -> found.group(1))
            .findFirst()
            .or(
                () ->
                    Stream.of("/next", "/links/next", "/_links/next/href", "/@odata.nextLink")
                        .map(body::at)
                        .map(node -> node.asString(""))
                        .filter(text -> text.contains("?"))
                        .findFirst());
    if (link.isPresent()) {
      return follow(service, request, response.uri(), link.get());
    }
    return byParameter(request, body)
        .<Next>map(
            pair ->
                new Next.Page(
                    request.withQuery(
                        Stream.concat(
                                request.query().stream()
                                    .filter(other -> !other.name().equals(pair.name())),
                                Stream.of(pair))
                            .toList())))
        .orElseGet(Next.End::new);
  }

  private static Next follow(
      ConnectedApi service, ValidatedRequest request, URI current, String link) {
    try {
      URI next =
          (link.startsWith("?")
                  ? new URI(service.api().origin() + current.getRawPath() + link)
                  : current.resolve(new URI(link)))
              .normalize();
      if (!ApiConfig.originOf(next).equals(service.api().origin())
          || !String.valueOf(next.getRawPath())
              .startsWith(service.basePathOf(request.operation()) + "/")) {
        return new Next.Elsewhere();
      }
      String credential =
          service.api().auth().scheme() == ApiConfig.Scheme.QUERY
              ? service.api().auth().name()
              : null;
      List<Pair> query =
          PercentEncoding.parseQuery(requireNonNullElse(next.getRawQuery(), "")).stream()
              .filter(pair -> !pair.name().equals(credential))
              .toList();
      return query.isEmpty() ? new Next.Elsewhere() : new Next.Page(request.withQuery(query));
    } catch (URISyntaxException _) {
      return new Next.Elsewhere();
    }
  }

  private static Optional<Pair> byParameter(ValidatedRequest request, JsonNode body) {
    Set<String> taken =
        request.operation().parametersIn(Operation.Place.QUERY).stream()
            .map(Operation.Parameter::name)
            .collect(Collectors.toSet());
    for (Cursor cursor : CURSORS) {
      String value =
          body.at(cursor.pointer()).isNull() ? "" : body.at(cursor.pointer()).asString("");
      Optional<String> parameter = cursor.parameters().stream().filter(taken::contains).findFirst();
      if (!value.isEmpty() && parameter.isPresent()) {
        return Optional.of(new Pair(parameter.get(), value));
      }
    }
    JsonNode items = items(body);
    if (body.path("has_more").booleanValue(false)
        && taken.contains("starting_after")
        && items.path(items.size() - 1).has("id")) {
      return Optional.of(
          new Pair(
              "starting_after", ParameterStyles.text(items.path(items.size() - 1).path("id"))));
    }
    if (taken.contains("page")
        && body.path("page").asLong(0) < body.path("total_pages").asLong(0)) {
      return Optional.of(new Pair("page", String.valueOf(body.path("page").asLong(1) + 1)));
    }
    long reached = body.path("offset").asLong(0) + items.size();
    return taken.contains("offset")
            && body.has("offset")
            && !items.isEmpty()
            && reached < body.path("total").asLong(0)
        ? Optional.of(new Pair("offset", String.valueOf(reached)))
        : Optional.empty();
  }

  /** The list in a page: the page itself, or its longest field. */
  static JsonNode items(JsonNode body) {
    return body.isArray()
        ? body
        : body.valueStream()
            .filter(JsonNode::isArray)
            .max(Comparator.comparingInt(JsonNode::size))
            .orElseGet(Json::array);
  }

  /** The later page with the items of both, so that its own cursor and totals stand. */
  static JsonNode join(JsonNode earlier, JsonNode later) {
    if (earlier.isArray() && later.isArray()) {
      return ((ArrayNode) earlier).addAll((ArrayNode) later);
    }
    JsonNode list = items(earlier);
    Optional<String> field =
        earlier
            .propertyStream()
            .filter(entry -> entry.getValue().equals(list))
            .map(Map.Entry::getKey)
            .findFirst();
    if (field.isEmpty() || !(later.path(field.get()) instanceof ArrayNode more)) {
      return earlier;
    }
    return ((ObjectNode) later).set(field.get(), ((ArrayNode) list).addAll(more));
  }
}
