package dev.selvedge.gateway.spec;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the documented operation that a path selects. */
public final class OperationMatcher {
  /** A route, with the values that a concrete path gives its variables. */
  public record Match(OperationName route, Map<String, String> values) {}

  private record Template(OperationName route, List<String> segments, int literalLength) {}

  private final List<OperationName> all;
  private final Map<String, List<Template>> byMethod;

  public OperationMatcher(List<OperationName> all) {
    this.all = all;
    // The most literal template comes first, as in a server's own router.
    this.byMethod =
        all.stream()
            .map(
                route ->
                    new Template(
                        route,
                        route.segments().stream().map(String::strip).toList(),
                        OperationName.fill(route.path(), part -> part, _ -> "").length()))
            .sorted(
                Comparator.comparingLong(
                        (Template template) ->
                            template.segments().stream()
                                .filter(segment -> segment.contains("{"))
                                .count())
                    .thenComparingInt(template -> -template.literalLength()))
            .collect(Collectors.groupingBy(template -> template.route().method()));
  }

  public List<OperationName> all() {
    return all;
  }

  /**
   * Takes decoded segments. One that is itself a variable, such as <code>{id}</code>, has no value.
   */
  public Optional<Match> match(String method, List<String> segments) {
    List<Template> templates = byMethod.getOrDefault(method, List.of());
    return templates.stream()
        .filter(template -> template.segments().equals(segments))
        .findFirst()
        .map(template -> new Match(template.route(), Map.of()))
        .or(
            () ->
                templates.stream()
                    .filter(template -> template.segments().size() == segments.size())
                    .flatMap(template -> match(template, segments).stream())
                    .findFirst());
  }

  /** As {@link #match}, for a last variable that names a file and so may span several segments. */
  public Optional<Match> matchFilePath(String method, List<String> segments) {
    return byMethod.getOrDefault(method, List.of()).stream()
        .filter(
            template ->
                !template.segments().isEmpty()
                    && template.segments().size() < segments.size()
                    && template.segments().getLast().matches("(?i)\\{(\\w*path|ref)}"))
        .flatMap(
            template -> {
              int last = template.segments().size() - 1;
              return match(
                  template,
                  Stream.concat(
                          segments.stream().limit(last),
                          Stream.of(String.join("/", segments.subList(last, segments.size()))))
                      .toList())
                  .stream();
            })
        .findFirst();
  }

  private static Optional<Match> match(Template template, List<String> segments) {
    for (int i = 0; i < segments.size(); i++) {
      String wanted = template.segments().get(i);
      if (!wanted.contains("{") && !wanted.equals(segments.get(i).strip())) {
        return Optional.empty();
      }
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < segments.size(); i++) {
      String wanted = template.segments().get(i);
      List<String> names = OperationName.variablesOf(wanted);
      if (names.isEmpty() || wanted.equals(segments.get(i))) {
        continue;
      }
      Matcher found =
          Pattern.compile(OperationName.fill(wanted, Pattern::quote, _ -> "(.+)"), Pattern.DOTALL)
              .matcher(segments.get(i));
      if (!found.matches()) {
        return Optional.empty();
      }
      IntStream.range(0, names.size())
          .filter(name -> OperationName.variablesOf(found.group(name + 1)).isEmpty())
          .forEach(name -> values.put(names.get(name), found.group(name + 1)));
    }
    return Optional.of(new Match(template.route(), values));
  }

  /** Says what is documented near a method and path that are not. */
  public ToolError undocumented(String method, String path, List<String> segments) {
    List<String> others =
        new TreeSet<>(byMethod.keySet())
            .stream().filter(other -> match(other, segments).isPresent()).toList();
    String hint =
        others.isEmpty()
            ? DidYouMean.suggest(path, all.stream().map(OperationName::path).distinct().toList())
                + " Use find_operations (`selvedge api find`) to look for it."
            : " That path takes " + String.join(", ", others) + ".";
    return ToolError.notFound(
        method
            + " "
            + Texts.shorten(path, 200)
            + " is not in the API's spec, so nothing was sent."
            + hint);
  }
}
