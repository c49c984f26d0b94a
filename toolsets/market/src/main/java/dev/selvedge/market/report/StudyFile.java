package dev.selvedge.market.report;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.outcome.OutcomeMeasure;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A scan in a person's file: a bare document, or what `market ask` wrote. */
public record StudyFile(JsonNode document, @Nullable OutcomeMeasure measure) {
  public static final String DOC =
      "A JSON file with a document, or with the output of `market ask`";

  private static final Map<String, String> OTHER_STUDIES =
      Map.of(
          "trade_query.v1",
          "`selvedge market trade FILE`",
          "stratified_query.v1",
          "`selvedge call run_stratified @FILE`, where the file holds {\"document\": ...}");

  public static StudyFile read(Environment environment, String file) {
    return of(json(environment, file), file);
  }

  public static JsonNode json(Environment environment, String file) {
    return Json.parse(Texts.unfenced(Texts.read(environment.resolve(file), 1 << 20)), file);
  }

  public static StudyFile of(JsonNode given, String file) {
    if (given.has("not_understood") && !given.has("document")) {
      throw ToolError.invalid(file + " holds no study. " + given.path("summary").asString(""));
    }
    if (!given.path("not_understood").isEmpty()) {
      throw ToolError.invalid(
          file
              + " was written without these words of its question: "
              + given.path("not_understood")
              + ". Ask again with `selvedge market ask`, or delete its not_understood to run what"
              + " is there.");
    }
    JsonNode document = given.has("document") ? given.path("document") : given;
    String tool = OTHER_STUDIES.get(document.path("schema_version").asString(""));
    if (tool != null) {
      throw ToolError.invalid("This command takes scans. Run this with " + tool + ".");
    }
    return new StudyFile(
        document,
        given.hasNonNull("measure")
            ? Binder.STRICT.bind(given.path("measure"), OutcomeMeasure.class, "measure")
            : null);
  }
}
