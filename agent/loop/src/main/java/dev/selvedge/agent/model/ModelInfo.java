package dev.selvedge.agent.model;

import dev.selvedge.agent.model.ModelSettings.Effort;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Texts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the catalog and a provider say of one model. What is null is not known.
 *
 * @param input with {@code cached} and {@code output}, in US dollars for a million tokens
 * @param thinksOnBudget whether it takes a number of tokens for its thinking, and no effort
 * @param released as an ISO date
 */
record ModelInfo(
    String name,
    @Nullable Integer window,
    @Nullable Integer maxOutput,
    @Nullable Double input,
    @Nullable Double cached,
    @Nullable Double output,
    @Nullable Boolean tools,
    @Nullable Boolean images,
    @Nullable Boolean reasons,
    List<Effort> efforts,
    boolean thinksOnBudget,
    @Nullable String released,
    boolean deprecated) {

  /**
   * Reads an entry of the catalog, and the provider's own, which counts more. Either may be
   * missing.
   */
  static ModelInfo of(String name, JsonNode catalog, JsonNode listed) {
    List<String> options =
        catalog
            .path("reasoning_options")
            .valueStream()
            .map(option -> option.path("type").asString(""))
            .toList();
    List<String> efforts =
        catalog.path("reasoning_options").findValues("values").stream()
            .flatMap(JsonNode::valueStream)
            .map(value -> value.asString(""))
            .toList();
    JsonNode thinking = listed.at("/capabilities/thinking/types");
    JsonNode inputs = catalog.at("/modalities/input");
    JsonNode outputs = catalog.at("/modalities/output");
    return new ModelInfo(
        name,
        firstCount(
            listed.path("max_input_tokens"),
            listed.path("inputTokenLimit"),
            listed.path("max_model_len"),
            catalog.at("/limit/input"),
            catalog.at("/limit/context"),
            listed.path("context_length"),
            listed.path("context_window"),
            listed.path("max_context_length")),
        firstCount(
            listed.path("max_tokens"),
            listed.path("outputTokenLimit"),
            catalog.at("/limit/output")),
        price(catalog.at("/cost/input")),
        price(catalog.at("/cost/cache_read")),
        price(catalog.at("/cost/output")),
        catalog.path("tool_call").isBoolean()
            ? Boolean.valueOf(
                catalog.path("tool_call").asBoolean()
                    && outputs.valueStream().allMatch(kind -> kind.asString("").equals("text")))
            : null,
        inputs.isArray()
            ? Boolean.valueOf(
                inputs.valueStream().anyMatch(kind -> kind.asString("").equals("image")))
            : null,
        catalog.path("reasoning").booleanValueOpt().orElse(null),
        Stream.of(Effort.values())
            .filter(
                effort -> effort != Effort.DEFAULT && efforts.contains(JsonShape.nameOf(effort)))
            .toList(),
        thinking.isObject()
            ? thinking.at("/enabled/supported").asBoolean(false)
                && !thinking.at("/adaptive/supported").asBoolean(false)
            : options.contains("budget_tokens") && !options.contains("effort"),
        date(catalog.path("release_date"))
            .or(() -> date(listed.path("created_at")))
            .or(() -> date(listed.path("created")))
            .map(LocalDate::toString)
            .orElse(null),
        catalog.path("status").asString("").equals("deprecated")
            || listed.path("lifecycle").asString("").equals("deprecated")
            || listed.hasNonNull("deprecation")
            || lastDay(listed).isPresent());
  }

  static ModelInfo unknown(String name) {
    return of(name, Json.object(), Json.object());
  }

  /** Anthropic's date may pass while the model still answers, so its own word outranks that. */
  static boolean isRetired(JsonNode listed, LocalDate today) {
    return listed
        .path("lifecycle")
        .stringValueOpt()
        .map("retired"::equals)
        .orElseGet(() -> lastDay(listed).filter(day -> !day.isAfter(today)).isPresent());
  }

  /** The day on which a provider says that it shuts a model down. */
  private static Optional<LocalDate> lastDay(JsonNode listed) {
    return Stream.of("shutdown_date", "retires_at", "expiration_date")
        .flatMap(field -> date(listed.path(field)).stream())
        .findFirst();
  }

  ModelInfo withWindow(int tokens) {
    return new ModelInfo(
        name,
        tokens,
        maxOutput,
        input,
        cached,
        output,
        tools,
        images,
        reasons,
        efforts,
        thinksOnBudget,
        released,
        deprecated);
  }

  private static Optional<LocalDate> date(JsonNode written) {
    try {
      return Optional.of(
          written.isIntegralNumber()
              ? LocalDate.ofInstant(Instant.ofEpochSecond(written.asInt(0)), ZoneOffset.UTC)
              : LocalDate.parse(Texts.head(written.stringValue(""), 10)));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  private static @Nullable Integer firstCount(JsonNode... values) {
    return Stream.of(values)
        .map(value -> value.intValue(0))
        .filter(count -> count > 0)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Double price(JsonNode written) {
    return written.isNumber() && written.asDouble() >= 0
        ? Double.valueOf(written.asDouble())
        : null;
  }
}
