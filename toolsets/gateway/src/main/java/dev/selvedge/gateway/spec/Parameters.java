package dev.selvedge.gateway.spec;

import static dev.selvedge.gateway.spec.SpecCompiler.flag;
import static dev.selvedge.gateway.spec.SpecCompiler.text;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.spec.Operation.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the parameters of a spec's operations, and notes those whose place had to be guessed. */
public final class Parameters {
  private static final List<String> PLACES =
      List.of("path", "query", "header", "cookie", "body", "formData");

  private final List<String> guesses = new ArrayList<>();

  /** Each with a valid {@code in}. A later one replaces an earlier of its name and place. */
  Collection<JsonNode> declared(String method, String path, Stream<JsonNode> listed) {
    Map<String, JsonNode> declared = new LinkedHashMap<>();
    listed
        .filter(given -> given.has("name") || text(given, "in").equals("body"))
        .map(given -> placed(given, method, path))
        .forEach(given -> declared.put(text(given, "in") + " " + text(given, "name"), given));
    for (String variable : OperationName.variablesOf(path)) {
      declared.putIfAbsent(
          "path " + variable, Json.object().put("name", variable).put("in", "path"));
    }
    return declared.values();
  }

  /** Those that travel outside the body. */
  static List<Operation.Parameter> of(String path, Collection<JsonNode> declared) {
    return declared.stream()
        .flatMap(
            given ->
                Arrays.stream(Place.values())
                    .filter(place -> place.name().equalsIgnoreCase(text(given, "in")))
                    .map(place -> parameter(given, place)))
        .filter(found -> found.in() != Place.PATH || path.contains("{" + found.name() + "}"))
        .toList();
  }

  Optional<String> warning() {
    return guesses.stream()
        .findFirst()
        .map(
            first ->
                "The place of "
                    + Units.count(guesses.size(), "parameter")
                    + " was guessed, for want of a valid 'in': "
                    + Texts.shorten(ControlCodes.oneLine(first), 300)
                    + ". If that is wrong, fix the spec and refresh the API.");
  }

  /** A guess may be wrong, so it never makes a parameter required. */
  private JsonNode placed(JsonNode given, String method, String path) {
    String in = text(given, "in");
    if (PLACES.contains(in)) {
      return given;
    }
    ObjectNode fixed = Json.object().setAll(given.asObject());
    Optional<String> meant =
        PLACES.stream()
            .filter(
                place ->
                    in.equalsIgnoreCase(place)
                        || in.equalsIgnoreCase(place + "s")
                        || in.equalsIgnoreCase(place.replace("Data", "")))
            .findFirst();
    if (meant.isPresent()) {
      return fixed.put("in", meant.get());
    }
    String name = text(given, "name");
    String guess = path.contains("{" + name + "}") ? "path" : "query";
    guesses.add("'" + name + "' of " + method + " " + path + " goes in the " + guess);
    return fixed.put("in", guess).without("required");
  }

  private static Operation.Parameter parameter(JsonNode given, Place place) {
    JsonNode parameter =
        given.has("schema") || given.has("content") ? given : Swagger2.parameter(given);
    Optional<JsonNode> content = parameter.path("content").valueStream().findFirst();
    String usual = place == Place.QUERY || place == Place.COOKIE ? "form" : "simple";
    String style =
        content.isPresent()
            ? (parameter.path("content").propertyNames().iterator().next().contains("json")
                ? "json"
                : "text")
            : parameter.path("style").asString(usual);
    return new Operation.Parameter(
        text(given, "name"),
        place,
        place == Place.PATH || flag(given, "required"),
        text(given, "description"),
        style,
        parameter.has("explode") ? flag(parameter, "explode") : style.matches("form|cookie"),
        flag(parameter, "allowReserved"),
        SpecCompiler.object(content.orElse(parameter).path("schema")));
  }

  /** What the spec asks of a parameter that cannot be done. */
  public static Optional<String> unsupported(Operation.Parameter parameter) {
    String styles =
        switch (parameter.in()) {
          case PATH -> "label|matrix|spaceDelimited|pipeDelimited";
          case QUERY -> "spaceDelimited|pipeDelimited|tabDelimited|deepObject";
          case HEADER -> "spaceDelimited|pipeDelimited";
          case COOKIE -> "cookie";
        };
    // Specs mix up the two plain styles, which agree on a single value.
    return parameter.style().matches("json|text|form|simple|" + styles)
        ? Optional.empty()
        : Optional.of(
            "style: "
                + Texts.shorten(parameter.style(), 40)
                + " for the "
                + JsonShape.nameOf(parameter.in())
                + " parameter '"
                + parameter.name()
                + "'");
  }
}
