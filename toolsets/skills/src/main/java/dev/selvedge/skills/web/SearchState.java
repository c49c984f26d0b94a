package dev.selvedge.skills.web;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.web.PageRequest;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A search with its filters, as the address holds it. */
record SearchState(String path, Map<String, String> fields) {
  private static final List<String> FIELDS =
      List.of("q", "as", "source", "topic", "verdict", "sort", "offset");
  private static final int MAX_ADDRESS = 4_000;
  private static final int MAX_KEYWORDS = 3;
  private static final int MAX_KEYWORD_LENGTH = 60;

  static SearchState of(PageRequest visit, String path) {
    Map<String, String> fields = new LinkedHashMap<>();
    FIELDS.forEach(name -> visit.given(name).ifPresent(value -> fields.put(name, value)));
    return new SearchState(path, fields);
  }

  String get(String name) {
    return fields.getOrDefault(name, "");
  }

  /** The same search from its first page, with one field changed or, if empty, removed. */
  SearchState with(String name, String value) {
    Map<String, String> changed = new LinkedHashMap<>(fields);
    changed.remove("offset");
    changed.put(name, value);
    changed.values().removeIf(String::isEmpty);
    return new SearchState(path, changed);
  }

  String address() {
    return fields.isEmpty()
        ? path
        : fields.entrySet().stream()
            .map(field -> field.getKey() + "=" + Html.encode(field.getValue()))
            .collect(joining("&", path + "?", ""));
  }

  boolean fitsAnAddress() {
    return address().length() <= MAX_ADDRESS;
  }

  boolean isShort() {
    return get("q").length() <= MAX_KEYWORD_LENGTH;
  }

  /** A few words are keywords, and more are a task, unless the visitor has chosen. */
  boolean isTask() {
    return !get("q").isEmpty()
        && (!isShort()
            || get("as").equals("task")
            || (!get("as").equals("words") && get("q").split("\\s+", -1).length > MAX_KEYWORDS));
  }

  boolean isNarrowed() {
    return Stream.of("source", "topic", "verdict").anyMatch(fields::containsKey);
  }

  /** The filters, as input for {@code browse_skills}. */
  ObjectNode filters() {
    ObjectNode input = Json.object();
    Stream.of("source", "topic", "verdict", "sort")
        .filter(fields::containsKey)
        .forEach(name -> input.put(name, get(name)));
    return input;
  }
}
