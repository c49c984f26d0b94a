package dev.selvedge.gateway.find;

import static java.util.stream.Collectors.joining;

import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.Spec;
import dev.selvedge.search.text.TermTokenizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The stems by which an operation is told from its neighbours. The index stores them with it.
 *
 * @param subject what it acts on: the last fixed segment of its path
 * @param parents the path's other fixed segments
 * @param title its summary, or its id for want of one
 * @param fields the names and enum values of what it takes
 */
record OperationTerms(
    Intent kind,
    List<String> subject,
    List<String> parents,
    List<String> title,
    List<String> fields) {
  private static final int MAX_FIELDS = 150;

  /** Words that people and specs use for one thing, each with the one that stands for all. */
  private static final Map<String, String> SAME =
      Stream.of(
              "repository repo",
              "organization org organisation",
              "webhook hook",
              "color colour",
              "user someone somebody",
              "status state",
              "configuration config",
              "image picture photo",
              "application app")
          .flatMap(
              group ->
                  Stream.of(group.split(" "))
                      .map(
                          word ->
                              Map.entry(
                                  TermTokenizer.stem(word),
                                  TermTokenizer.stem(group.replaceFirst(" .*", "")))))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

  static OperationTerms of(Spec spec, Operation operation, String title) {
    List<String> fixed =
        OperationName.segmentsOf(OperationName.fill(operation.path(), part -> part, _ -> ""))
            .stream()
            .filter(segment -> !segment.matches("api|v\\d+\\w*|\\W*"))
            .toList();
    Set<String> fields = new LinkedHashSet<>();
    operation.bodies().stream()
        .limit(1)
        .forEach(
            media -> {
              ObjectNode body = spec.flatten(media.schema());
              Stream.concat(Stream.of(body), Spec.alternativesOf(body).stream().map(spec::flatten))
                  .forEach(
                      each ->
                          each.path("properties")
                              .forEachEntry(
                                  (name, schema) -> addField(spec, name, schema, fields)));
            });
    operation.parametersIn(Operation.Place.QUERY).stream()
        .limit(20)
        .forEach(parameter -> addField(spec, parameter.name(), parameter.schema(), fields));
    return new OperationTerms(
        Intent.of(operation.method(), operation.path().strip(), title),
        stems(fixed.isEmpty() ? "" : fixed.getLast()),
        stems(String.join(" ", fixed.subList(0, Math.max(0, fixed.size() - 1)))),
        stems(title),
        fields.stream().limit(MAX_FIELDS).toList());
  }

  static List<String> stems(String text) {
    return TermTokenizer.terms(TermTokenizer.of(OperationIndex.words(text))).stream()
        .map(stem -> SAME.getOrDefault(stem, stem))
        .distinct()
        .toList();
  }

  String encoded() {
    return kind.name()
        + Stream.of(subject, parents, title, fields)
            .map(stems -> "|" + String.join(" ", stems))
            .collect(joining());
  }

  static OperationTerms decode(String encoded) {
    List<List<String>> parts =
        Stream.of(encoded.split("\\|", -1))
            .map(part -> part.isEmpty() ? List.<String>of() : List.of(part.split(" ")))
            .toList();
    return new OperationTerms(
        Intent.valueOf(parts.getFirst().getFirst()),
        parts.get(1),
        parts.get(2),
        parts.get(3),
        parts.get(4));
  }

  private static void addField(Spec spec, String name, JsonNode schema, Set<String> fields) {
    fields.addAll(stems(name));
    spec.flatten(schema)
        .path("enum")
        .valueStream()
        .limit(12)
        .filter(JsonNode::isString)
        .forEach(value -> fields.addAll(stems(value.asString())));
  }
}
