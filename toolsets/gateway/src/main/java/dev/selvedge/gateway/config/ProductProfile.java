package dev.selvedge.gateway.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Resources;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a product beyond its spec, kept as data. Paths are {@link PathPattern}s.
 *
 * @param probe a harmless read that needs the key
 * @param postsReplace whether a POST overwrites what a GET of the same path shows
 * @param idSources for a parameter's name, the read that lists its values
 */
public record ProductProfile(
    @Nullable String basePath,
    @Nullable String specPath,
    @JsonProperty("key_header") @Nullable String ownKeyHeader,
    @Nullable String probe,
    boolean postsReplace,
    List<String> refusedParameters,
    Map<String, String> idSources,
    List<String> readPosts,
    List<String> sideEffectGets,
    List<Passthrough> passthroughs,
    List<Risk> highRisk,
    List<String> secretNames,
    List<SecretRule> secretFields) {
  private static final Map<ApiConfig.Kind, ProductProfile> LOADED = new ConcurrentHashMap<>();

  /** A path that forwards anything, with the query parameters that say what and to which device. */
  public record Passthrough(String path, @Nullable String target, @Nullable String device) {}

  /** Which operations of a category are only lookups, and so stay allowed. */
  public enum Lookups {
    NAMED,
    NAMED_OR_SUMMARIZED
  }

  /** One category of the blocklist. */
  public record Risk(
      String category, List<String> paths, @Nullable Lookups lookups, boolean passthroughDeletes) {}

  /** Fields, or the whole reply, that are secret under one path only. */
  public record SecretRule(String path, List<String> fields, boolean whole) {}

  public static ProductProfile of(ApiConfig.Kind kind) {
    return LOADED.computeIfAbsent(
        kind,
        _ ->
            Json.bind(
                Json.parse(
                    Resources.text(ProductProfile.class, JsonShape.nameOf(kind) + ".json"),
                    "The profile"),
                ProductProfile.class));
  }

  public String keyHeader() {
    return requireNonNullElse(ownKeyHeader, "X-API-Key");
  }

  public void checkCategories(List<String> allowed) {
    List<String> known =
        Stream.concat(highRisk.stream().map(Risk::category), Stream.of("all")).toList();
    allowed.stream()
        .filter(category -> !known.contains(category))
        .findFirst()
        .ifPresent(
            category -> {
              throw ToolError.invalid(
                  "'"
                      + category
                      + "' is no high-risk category of this kind of API. They are: "
                      + String.join(", ", known)
                      + ".");
            });
  }
}
