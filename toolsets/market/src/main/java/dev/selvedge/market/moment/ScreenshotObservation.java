package dev.selvedge.market.moment;

import dev.selvedge.api.Range;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryErrors.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a host's vision read off chart images: a screenshot_observation.v1. */
record ScreenshotObservation(String schemaVersion, @Range(min = 1, max = 8) List<Image> images) {
  static final String SCHEMA = "screenshot_observation.v1";

  enum Source {
    VISIBLE,
    INFERRED,
    USER,
    MISSING
  }

  enum Relation {
    SAME_EVENT,
    INDEPENDENT,
    UNKNOWN
  }

  record Fact(@Nullable JsonNode value, Source source, @Nullable String evidence) {}

  /** The value of a start or an end. */
  record Boundary(String at, @Nullable Double price, @Nullable Double tolerance) {}

  record Image(
      @Range(min = 1, max = 200) String imageId,
      @Range(min = 1, max = 200) @Nullable String eventId,
      @Nullable Relation relation,
      @Nullable Fact symbol,
      @Nullable Fact venue,
      @Nullable Fact marketType,
      @Nullable Fact timeframe,
      @Nullable Fact timeZone,
      @Nullable Fact start,
      @Nullable Fact end,
      List<String> unsupported) {}

  static ScreenshotObservation read(JsonNode document) {
    ScreenshotObservation observation =
        Binder.STRICT.bind(
            CanonicalJson.unquoted(document, "The document"),
            ScreenshotObservation.class,
            "document");
    if (!observation.schemaVersion.equals(SCHEMA)) {
      throw QueryErrors.refusal(Code.UNSUPPORTED_VERSION, "schema_version", "Use " + SCHEMA + ".");
    }
    if (observation.images.stream().map(Image::imageId).distinct().count()
        < observation.images.size()) {
      throw QueryErrors.refusal(Code.INVALID_VALUE, "image_id", "Give each image its own.");
    }
    return observation;
  }
}
