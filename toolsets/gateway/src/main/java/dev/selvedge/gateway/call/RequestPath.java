package dev.selvedge.gateway.call;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.http.PercentEncoding;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationMatcher;
import dev.selvedge.gateway.spec.OperationName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The path that a caller gave, matched to one documented operation and kept within it. */
public final class RequestPath {
  private static final int MAX_LENGTH = 4_096;
  private static final Pattern SEPARATOR =
      Pattern.compile("(?i)[/\\\\\\p{Cntrl}]|%(25)*+(2f|5c|2e)");
  private static final Pattern DOT_SEGMENT =
      Pattern.compile("(?i)(?:^|[/\\\\])(?:\\.|%2e){1,2}\\s*+(?:$|[/\\\\;])");

  private RequestPath() {}

  /** Takes a concrete path or the spec's own template, with or without the base path. */
  public static OperationMatcher.Match match(ConnectedApi service, String method, String typed) {
    String path = typed.strip();
    if (path.length() > MAX_LENGTH) {
      throw leaves("is over the limit of " + Units.number(MAX_LENGTH) + " characters");
    }
    if (path.contains("://") || path.contains("//") || path.contains("#")) {
      throw leaves("must be a plain path such as /items/7, with no host, '//' or '#'");
    }
    List<String> segments =
        OperationName.segmentsOf(path).stream().map(PercentEncoding::decodePath).toList();
    if (segments.stream()
        .anyMatch(
            segment -> SEPARATOR.matcher(segment).find() || DOT_SEGMENT.matcher(segment).find())) {
      throw leaves(
          "holds '..' or an encoded separator. Put a value that has a slash in 'path_params'");
    }
    OperationMatcher routes = service.spec().routes();
    List<String> base = OperationName.segmentsOf(service.basePath());
    boolean hasBase =
        !base.isEmpty()
            && segments.size() >= base.size()
            && segments.subList(0, base.size()).equals(base);
    List<String> below = hasBase ? segments.subList(base.size(), segments.size()) : segments;
    return routes
        .match(method, below)
        .or(() -> routes.match(method, segments))
        .or(() -> routes.matchFilePath(method, below))
        .or(() -> underOwnBase(service, method, segments))
        .orElseThrow(() -> routes.undocumented(method, path, below));
  }

  /** An operation with {@code servers} of its own, typed with their base path. */
  private static Optional<OperationMatcher.Match> underOwnBase(
      ConnectedApi service, String method, List<String> segments) {
    return IntStream.range(1, Math.min(segments.size(), 8))
        .boxed()
        .flatMap(
            cut ->
                service
                    .spec()
                    .routes()
                    .match(method, segments.subList(cut, segments.size()))
                    .filter(
                        match -> {
                          Operation operation = service.spec().operation(match.route());
                          return operation.basePath() != null
                              && service
                                  .basePathOf(operation)
                                  .endsWith("/" + String.join("/", segments.subList(0, cut)));
                        })
                    .stream())
        .findFirst();
  }

  /** Refuses a value that a server might read as part of the path. */
  static String checkValue(String name, String value) {
    if (value.isEmpty()
        || DOT_SEGMENT.matcher(value).find()
        || value.chars().anyMatch(Character::isISOControl)) {
      throw leaves(
          "gives '" + name + "' a value that is empty, or holds a dot segment or a control code");
    }
    return value;
  }

  /** Some servers decode before they route, and a value must not then select another operation. */
  static void checkStaysWithin(ConnectedApi service, OperationName route, String decodedPath) {
    Optional<OperationMatcher.Match> selected =
        service.spec().routes().match(route.method(), OperationName.segmentsOf(decodedPath));
    if (selected.isPresent() && !shape(selected.get().route()).equals(shape(route))) {
      throw leaves(
          "would select "
              + selected.get().route().label()
              + " with those values. Call that operation itself");
    }
  }

  private static List<String> shape(OperationName route) {
    return OperationName.segmentsOf(
        OperationName.fill(route.path().strip(), part -> part, _ -> "{}"));
  }

  private static ToolError leaves(String why) {
    return ToolError.invalid("The path " + why + ". Nothing was sent.");
  }
}
