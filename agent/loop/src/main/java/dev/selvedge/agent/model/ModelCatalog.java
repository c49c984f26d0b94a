package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Which models a provider has, with their prices and windows. It is fetched only when the user
 * asks, and kept in a file for each provider.
 */
final class ModelCatalog {
  private static final int MAX_BYTES = 64 << 20;
  private static final int RECENT_DAYS = 120;

  /** {@code offered} names those among the models that the provider lists and has not shut down. */
  record Listing(List<ModelInfo> models, List<String> offered, List<String> retired) {
    static final Listing NONE = new Listing(List.of(), List.of(), List.of());

    /** Those that the agent can use, the newest first. */
    List<ModelInfo> usable() {
      return models.stream()
          .filter(model -> offered.contains(model.name()) && !Objects.equals(model.tools(), false))
          .sorted(
              Comparator.comparing((ModelInfo model) -> model.tools() == null)
                  .thenComparing(ModelInfo::deprecated)
                  .thenComparing(
                      model -> requireNonNullElse(model.released(), ""), Comparator.reverseOrder()))
          .toList();
    }

    /**
     * The middle one by price of the recent models, so neither the dearest nor the smallest.
     * Without prices there is one only where the list cannot hold models for speech, images or
     * embeddings.
     */
    Optional<ModelInfo> proposal(Provider provider) {
      List<ModelInfo> priced =
          usable().stream()
              .filter(
                  model ->
                      model.output() != null && model.released() != null && !model.deprecated())
              .toList();
      if (priced.isEmpty()) {
        return usable().stream()
            .filter(model -> !model.name().contains("embed"))
            .findFirst()
            .filter(
                _ ->
                    provider.catalogName().isEmpty()
                        || provider.wire() == Provider.Wire.ANTHROPIC
                        || usable().size() == 1);
      }
      String since =
          LocalDate.parse(requireNonNull(priced.getFirst().released()))
              .minusDays(RECENT_DAYS)
              .toString();
      List<ModelInfo> recent =
          priced.stream()
              .filter(model -> since.compareTo(requireNonNull(model.released())) <= 0)
              .sorted(Comparator.comparingDouble(model -> requireNonNull(model.output())))
              .toList();
      return Optional.of(recent.get((recent.size() - 1) / 2));
    }
  }

  private final ToolsetContext context;

  ModelCatalog(ToolsetContext context) {
    this.context = context;
  }

  /** A name with a date at its end also finds the model without it. */
  ModelInfo find(Provider provider, String name) {
    List<ModelInfo> models = cached(provider).models();
    return Stream.of(name, undated(name))
        .flatMap(wanted -> models.stream().filter(model -> model.name().equals(wanted)))
        .findFirst()
        .orElseGet(() -> ModelInfo.unknown(name));
  }

  Listing cached(Provider provider) {
    try {
      return Files.exists(fileOf(provider))
          ? Json.read(Texts.read(fileOf(provider), MAX_BYTES), Listing.class)
          : Listing.NONE;
    } catch (ToolError _) {
      // It is only a cache, and the next set-up writes it again.
      return Listing.NONE;
    }
  }

  /**
   * Where the provider or the catalog cannot be reached, what is known stays, and {@code problems}
   * is told.
   */
  Listing refresh(ProviderClient client, Progress progress, Consumer<ToolError> problems) {
    Provider provider = client.provider();
    Listing earlier = cached(provider);
    Optional<Map<String, JsonNode>> listed = attempt(() -> list(client, progress), problems);
    Optional<JsonNode> catalog =
        attempt(
            () ->
                provider
                    .catalogName()
                    .map(name -> fetch(progress).path(name).path("models"))
                    .orElseGet(Json::object),
            problems);
    JsonNode entries = catalog.orElseGet(Json::object);
    SequencedMap<String, ModelInfo> models = new LinkedHashMap<>();
    listed
        .orElse(Map.of())
        .forEach(
            (name, entry) ->
                models.put(
                    name,
                    ModelInfo.of(
                        name, entries.path(entries.has(name) ? name : undated(name)), entry)));
    entries.forEachEntry(
        (name, entry) -> models.putIfAbsent(name, ModelInfo.of(name, entry, Json.object())));
    earlier
        .models()
        .forEach(
            known ->
                models.merge(
                    known.name(),
                    known,
                    (fresh, _) -> catalog.isEmpty() || fresh.window() == null ? known : fresh));
    LocalDate today = LocalDate.ofInstant(context.clock().instant(), ZoneOffset.UTC);
    Map<Boolean, List<String>> byRetired =
        listed.orElse(Map.of()).entrySet().stream()
            .collect(
                Collectors.partitioningBy(
                    entry -> ModelInfo.isRetired(entry.getValue(), today),
                    Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
    return store(
        provider,
        listed.isPresent()
            ? new Listing(
                List.copyOf(models.values()),
                byRetired.getOrDefault(false, List.of()),
                byRetired.getOrDefault(true, List.of()))
            : new Listing(List.copyOf(models.values()), earlier.offered(), earlier.retired()));
  }

  /** Keeps the window that a local server was found to have. */
  void keepWindow(Provider provider, String name, int tokens) {
    Listing listing = cached(provider);
    store(
        provider,
        new Listing(
            Stream.concat(
                    Stream.of(find(provider, name).withWindow(tokens)),
                    listing.models().stream().filter(model -> !model.name().equals(name)))
                .toList(),
            listing.offered(),
            listing.retired()));
  }

  private static <T> Optional<T> attempt(Supplier<T> fetch, Consumer<ToolError> problems) {
    try {
      return Optional.of(fetch.get());
    } catch (ToolError e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      problems.accept(e);
      return Optional.empty();
    }
  }

  private static Map<String, JsonNode> list(ProviderClient client, Progress progress) {
    Provider.Wire wire = client.provider().wire();
    String query =
        wire == Provider.Wire.ANTHROPIC
            ? "?limit=1000"
            : wire == Provider.Wire.GEMINI ? "?pageSize=1000" : "";
    JsonNode answer = client.get(client.provider().apiUrl() + "/models" + query, progress);
    Map<String, JsonNode> models = new LinkedHashMap<>();
    for (JsonNode entry : answer.path(wire == Provider.Wire.GEMINI ? "models" : "data")) {
      JsonNode methods = entry.path("supportedGenerationMethods");
      String name = entry.path(wire == Provider.Wire.GEMINI ? "name" : "id").asString("");
      if (!name.isBlank()
          && (methods.isMissingNode() || methods.toString().contains("\"generateContent\""))) {
        models.put(wire == Provider.Wire.GEMINI ? name.replaceFirst("^models/", "") : name, entry);
      }
    }
    return models;
  }

  private JsonNode fetch(Progress progress) {
    String place = context.setting(ModelSettings.CATALOG).strip();
    if (Set.of("", "off", "false").contains(place)) {
      return Json.object();
    }
    try {
      return Json.parse(
          place.matches("(?i)https?://.*")
              ? Http.get(context.environment(), place)
                  .followRedirects()
                  .maxBytes(MAX_BYTES)
                  .cancelledBy(progress)
                  .send()
                  .requireOk()
                  .text()
              : Texts.read(context.environment().resolve(place), MAX_BYTES),
          "The catalog");
    } catch (HttpFailure | ToolError e) {
      progress.checkCancelled();
      throw new ToolError(
          ErrorCode.NETWORK,
          "Prices and windows could not be taken from "
              + Addresses.withoutCredentials(place)
              + " ("
              + e.getMessage()
              + "). `selvedge agent models` tries again, and the setting `models` can give them.",
          e);
    }
  }

  private Listing store(Provider provider, Listing listing) {
    Folders.createPrivate(requireNonNull(fileOf(provider).getParent()));
    AtomicFile.rewrite(fileOf(provider), Json.compact(listing));
    return listing;
  }

  private Path fileOf(Provider provider) {
    return context
        .folder()
        .resolve("cache")
        .resolve("models-" + provider.name().replaceAll("\\W", "_") + ".json");
  }

  private static String undated(String name) {
    return name.replaceFirst("-\\d{4}-?\\d\\d-?\\d\\d$", "");
  }
}
