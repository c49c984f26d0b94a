package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.guard.SecretPlaceholders;
import dev.selvedge.gateway.http.ParameterStyles;
import dev.selvedge.gateway.http.PercentEncoding;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.Operation.Parameter;
import dev.selvedge.gateway.spec.OperationMatcher;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.Parameters;
import dev.selvedge.gateway.spec.SchemaCheck;
import dev.selvedge.gateway.spec.Spec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks what a caller asked against the spec, and names every problem at once. */
final class RequestBuilder {
  private static final Set<String> OURS =
      Set.of(
          "authorization",
          "host",
          "connection",
          "content-length",
          "expect",
          "upgrade",
          "transfer-encoding",
          "cookie",
          "proxy-authorization",
          "x-http-method-override");
  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]{0,8192}");

  private final ConnectedApi service;
  private final UncheckedRequest ask;
  private final OperationMatcher.Match match;
  private final Operation operation;
  private final SchemaCheck textCheck;
  private final List<String> problems = new ArrayList<>();

  private RequestBuilder(ConnectedApi service, UncheckedRequest ask) {
    this.service = service;
    this.ask = ask;
    this.match = RequestPath.match(service, ask.method(), ask.path().replaceFirst("(?s)\\?.*", ""));
    this.operation = service.spec().operation(match.route());
    this.textCheck = new SchemaCheck(service.spec(), true);
  }

  static ValidatedRequest build(ConnectedApi service, UncheckedRequest ask) {
    return new RequestBuilder(service, ask).build();
  }

  private ValidatedRequest build() {
    if (operation.unsupported() != null) {
      throw ToolError.invalid(
          operation.label()
              + " cannot be sent, since its spec has "
              + operation.unsupported()
              + ".");
    }
    if (operation.otherServer() != null
        && !service
            .api()
            .origin()
            .endsWith("//" + operation.otherServer().toLowerCase(Locale.ROOT))) {
      throw ToolError.forbidden(
          operation.label()
              + " is served by "
              + operation.otherServer()
              + ", and requests never leave the API's own host. Add that host as an API of its"
              + " own.");
    }
    SecretPlaceholders.refuseIn(
        PercentEncoding.decodePath(ask.path()) + ask.pathParams() + ask.query() + ask.headers(),
        "a path, query or header");
    Map<String, JsonNode> values = pathValues();
    List<Pair> query = query();
    List<Pair> headers = headers();
    BodyCheck bodies = new BodyCheck(service.spec(), operation, header("Content-Type"), problems);
    Operation.Media media = ask.body() == null ? null : bodies.media(ask.body());
    JsonNode body = bodies.body(media, ask.body());
    if (!problems.isEmpty()) {
      throw ToolError.invalid(
          "The request does not fit "
              + operation.label()
              + ", so nothing was sent: "
              + String.join("; ", problems)
              + ". describe_operation (`selvedge api describe`) shows what it takes.");
    }
    String path = fill(values, part -> part, (_, value) -> value);
    RequestPath.checkStaysWithin(service, match.route(), path);
    return new ValidatedRequest(
        operation,
        path,
        fill(
            values,
            part ->
                part.replaceAll("#.*", "")
                    .codePoints()
                    .mapToObj(Character::toString)
                    .map(
                        one ->
                            one.matches("[\\w/.~!$&'()*+,;=:@-]")
                                ? one
                                : PercentEncoding.encode(one))
                    .collect(joining()),
            (parameter, value) ->
                PercentEncoding.encodeKeeping(
                    value, parameter.allowReserved() ? ":/@!$&'()*+,=" : "")),
        query,
        headers,
        media,
        body);
  }

  private String fill(
      Map<String, JsonNode> values,
      UnaryOperator<String> literal,
      BiFunction<Parameter, String, String> escape) {
    return OperationName.fill(
        operation.path(),
        literal,
        name -> {
          Parameter parameter = named(Operation.Place.PATH, name).orElseThrow();
          return ParameterStyles.inline(
              parameter,
              typed(parameter, requireNonNull(values.get(name))),
              value -> escape.apply(parameter, RequestPath.checkValue(name, value)));
        });
  }

  private List<Pair> pairs(Parameter parameter, JsonNode value) {
    boolean quoted =
        parameter.style().equals("json")
            && value.isString()
            && Spec.typesOf(service.spec().flatten(parameter.schema())).equals(List.of("string"));
    return ParameterStyles.pairs(
            parameter.name(),
            quoted ? Json.tree(Json.compact(value)) : typed(parameter, value),
            parameter.style(),
            parameter.explode())
        .stream()
        .map(pair -> parameter.allowReserved() ? pair.keepingReserved() : pair)
        .toList();
  }

  /** A server that wants an integer cannot read 10.0 or 1e3 in a URL. */
  private JsonNode typed(Parameter parameter, JsonNode value) {
    boolean whole =
        value.isFloatingPointNumber()
            && value.canConvertToExactIntegral()
            && Spec.typesOf(service.spec().flatten(parameter.schema())).equals(List.of("integer"));
    return whole ? Json.tree(value.decimalValue().stripTrailingZeros().toPlainString()) : value;
  }

  private List<String> problemsOf(Parameter parameter, JsonNode value) {
    String at = JsonShape.nameOf(parameter.in()) + "." + parameter.name();
    if (parameter.style().equals("text") && value.isContainer()) {
      return List.of(at + " has a media type that cannot be made from JSON; give it as a string");
    }
    return Parameters.unsupported(parameter)
        .map(part -> List.of("the spec's " + part + " cannot be written"))
        .orElseGet(
            () ->
                textCheck.problems(
                    value,
                    parameter.style().equals("text") ? Json.object() : parameter.schema(),
                    at));
  }

  private Map<String, JsonNode> pathValues() {
    Map<String, JsonNode> values = new HashMap<>();
    match.values().forEach((name, value) -> values.put(name, Json.tree(value)));
    ask.pathParams()
        .forEachEntry(
            (name, value) -> {
              if (named(Operation.Place.PATH, name).isEmpty()) {
                problems.add(unknown("path_params", name, Operation.Place.PATH));
              } else if (!value.isNull()
                  && values.containsKey(name)
                  && !values.get(name).asString().equals(ParameterStyles.text(value))) {
                problems.add("'" + name + "' has one value in the path and another in path_params");
              } else if (!value.isNull()) {
                values.put(name, value);
              }
            });
    for (Parameter parameter : operation.parametersIn(Operation.Place.PATH)) {
      JsonNode value = values.get(parameter.name());
      problems.addAll(
          value == null
              ? List.of("the path needs a value for {" + parameter.name() + "}")
              : problemsOf(parameter, value));
    }
    return values;
  }

  private List<Pair> query() {
    int mark = ask.path().indexOf('?');
    ObjectNode given =
        requireNonNullElse(
                ValidatedRequest.asTree(
                    PercentEncoding.parseQuery(mark < 0 ? "" : ask.path().substring(mark + 1))),
                Json.object())
            .setAll(ask.query())
            .removeNulls();
    List<Pair> pairs = new ArrayList<>();
    given.forEachEntry(
        (name, value) -> {
          Optional<Parameter> declared = named(Operation.Place.QUERY, name);
          if (declared.isPresent()) {
            boolean single =
                value.isContainer()
                    && Spec.typesOf(service.spec().flatten(declared.get().schema())).isEmpty()
                    && service.profile().passthroughs().stream()
                        .anyMatch(each -> name.equals(each.target()));
            problems.addAll(
                single
                    ? List.of("query." + name + " must be one value")
                    : problemsOf(declared.get(), value));
            pairs.addAll(pairs(declared.get(), value));
          } else if (named(Operation.Place.QUERY, name.replaceFirst("\\[.*", "")).isPresent()) {
            pairs.addAll(ParameterStyles.pairs(name, value, "form", true));
          } else {
            problems.add(unknown("query", name, Operation.Place.QUERY));
          }
        });
    pairs.stream()
        .map(Pair::name)
        .filter(this::isCredential)
        .distinct()
        .forEach(
            name ->
                problems.add(
                    "query." + name + " is the API's credential, which only Selvedge sets"));
    missing(
        Operation.Place.QUERY,
        name ->
            given.propertyNames().stream()
                .anyMatch(key -> key.equals(name) || key.startsWith(name + "[")));
    return pairs;
  }

  private List<Pair> headers() {
    List<Pair> headers = new ArrayList<>();
    List<String> cookies = new ArrayList<>();
    ask.headers()
        .forEachEntry(
            (name, value) -> {
              Optional<Parameter> cookie = named(Operation.Place.COOKIE, name);
              Optional<Parameter> declared = named(Operation.Place.HEADER, name);
              String text =
                  declared
                      .map(parameter -> ParameterStyles.inline(parameter, value, part -> part))
                      .orElseGet(() -> ParameterStyles.text(value));
              if (OURS.contains(name.toLowerCase(Locale.ROOT)) || isCredential(name)) {
                problems.add("the header " + name + " is set only by Selvedge");
              } else if (cookie.isPresent()) {
                problems.addAll(problemsOf(cookie.get(), value));
                for (Pair pair : pairs(cookie.get(), value)) {
                  String written =
                      cookie.get().style().equals("cookie")
                          ? pair.name() + "=" + pair.value()
                          : pair.encoded();
                  if (!HEADER_VALUE.matcher(written).matches() || written.contains(";")) {
                    problems.add("cookie." + name + " must be one line of ASCII, without ';'");
                  }
                  cookies.add(written);
                }
              } else if (declared.isEmpty()
                  && !name.equalsIgnoreCase("Accept")
                  && !name.equalsIgnoreCase("Content-Type")) {
                problems.add(unknown("headers", name, Operation.Place.HEADER));
              } else if (!HEADER_VALUE.matcher(text).matches()) {
                problems.add("headers." + name + " must be one line of ASCII");
              } else if (!name.equalsIgnoreCase("Content-Type")) {
                declared.ifPresent(parameter -> problems.addAll(problemsOf(parameter, value)));
                headers.add(new Pair(name, text));
              }
            });
    missing(
        Operation.Place.HEADER,
        name ->
            OURS.contains(name.toLowerCase(Locale.ROOT))
                || name.matches("(?i)accept|content-type")
                || header(name).isPresent());
    missing(Operation.Place.COOKIE, name -> ask.headers().has(name) || isCredential("Cookie"));
    if (!cookies.isEmpty()) {
      if (isCredential("Cookie")) {
        problems.add("the header Cookie is set only by Selvedge");
      }
      headers.add(new Pair("Cookie", String.join("; ", cookies)));
    }
    return headers;
  }

  private Optional<String> header(String name) {
    return ask.headers()
        .propertyStream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(entry -> ParameterStyles.text(entry.getValue()))
        .findFirst();
  }

  private boolean isCredential(String name) {
    ApiConfig.Auth auth = service.api().auth();
    return Stream.of(
                service.profile().refusedParameters(),
                service.api().headers().keySet(),
                service.api().secretHeaders().keySet())
            .flatMap(Collection::stream)
            .anyMatch(name::equalsIgnoreCase)
        || (Set.of(ApiConfig.Scheme.QUERY, ApiConfig.Scheme.HEADER).contains(auth.scheme())
            && auth.name().equalsIgnoreCase(name));
  }

  private void missing(Operation.Place place, Predicate<String> given) {
    operation.parametersIn(place).stream()
        .filter(
            parameter ->
                parameter.required()
                    && !given.test(parameter.name())
                    && !isCredential(parameter.name()))
        .forEach(
            parameter ->
                problems.add(JsonShape.nameOf(place) + "." + parameter.name() + " is required"));
  }

  private Optional<Parameter> named(Operation.Place place, String name) {
    return operation.parametersIn(place).stream()
        .filter(
            parameter ->
                place == Operation.Place.HEADER
                    ? parameter.name().equalsIgnoreCase(name)
                    : parameter.name().equals(name))
        .findFirst();
  }

  private String unknown(String where, String name, Operation.Place place) {
    List<String> known = operation.parametersIn(place).stream().map(Parameter::name).toList();
    return where
        + "."
        + Texts.shorten(name, 80)
        + " is not documented ("
        + DidYouMean.closest(name, known)
            .map(meant -> "did you mean '" + meant + "'?")
            .orElse(
                known.isEmpty()
                    ? "it takes none"
                    : "it takes " + Texts.shorten(String.join(", ", known), 500))
        + ")";
  }
}
