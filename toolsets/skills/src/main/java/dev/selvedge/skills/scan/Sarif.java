package dev.selvedge.skills.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Rule;
import dev.selvedge.audit.Severity;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.sources.manifest.Manifest;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** SARIF 2.1.0, the format in which CI systems and scanners exchange findings. */
public final class Sarif {
  private static final int MAX_READ = 100;
  private static final int MAX_TEXT = 200;

  private Sarif() {}

  /** Files are named from {@code working}, which is how a CI system finds them in its checkout. */
  public static ObjectNode of(Scan scan, Path working) {
    ObjectNode log =
        Json.object()
            .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
            .put("version", "2.1.0");
    ObjectNode run = log.putArray("runs").addObject();
    ArrayNode rules =
        run.putObject("tool")
            .putObject("driver")
            .put("name", "Selvedge")
            .put("version", String.valueOf(scan.rulesVersion()))
            .putArray("rules");
    for (Rule rule : Rule.values()) {
      rules
          .addObject()
          .put("id", rule.id())
          .putObject("shortDescription")
          .put("text", rule.description());
    }
    ArrayNode results = run.putArray("results");
    for (Scan.Item item : scan.findings()) {
      ObjectNode result =
          results.addObject().put("ruleId", item.rule()).put("level", level(item.severity()));
      result.putObject("message").put("text", item.message());
      ObjectNode place = result.putArray("locations").addObject().putObject("physicalLocation");
      place
          .putObject("artifactLocation")
          .put("uri", uri(item.file(), scan.skills().getFirst().folder(), working));
      place
          .putObject("region")
          .put("startLine", item.line())
          .putObject("snippet")
          .put("text", item.evidence());
      if (item.waiver() != null) {
        result
            .putArray("suppressions")
            .addObject()
            .put("kind", "external")
            .put("status", "accepted")
            .put("justification", item.waiver());
      }
    }
    return log;
  }

  /** The findings in a scanner's output; empty if it is not SARIF. */
  static Optional<List<Finding>> read(String output, String scanner, Path folder) {
    try {
      JsonNode runs = Json.parse(output, "The scanner's output").path("runs");
      return runs.isArray() ? Optional.of(findingsIn(runs, scanner, folder)) : Optional.empty();
    } catch (ToolError _) {
      return Optional.empty();
    }
  }

  private static List<Finding> findingsIn(JsonNode runs, String scanner, Path folder) {
    return runs.valueStream()
        .flatMap(Sarif::resultsWithLevels)
        .map(
            result -> {
              JsonNode place = result.at("/locations/0/physicalLocation");
              String file =
                  unescaped(place.at("/artifactLocation/uri").stringValue(Manifest.FILE_NAME))
                      .replace("file://", "")
                      .replace(folder + "/", "")
                      .replaceFirst("^(?:\\./)?" + folder.getFileName() + "/", "");
              return new Finding(
                  scanner + "/" + clean(result.path("ruleId").stringValue("finding")),
                  severity(result.path("level").stringValue("warning")),
                  clean(SkillFiles.pathOfPlace(file)),
                  Math.max(1, place.at("/region/startLine").asInt(1)),
                  clean(place.at("/region/snippet/text").stringValue("")),
                  clean(result.at("/message/text").stringValue("")));
            })
        .sorted(Comparator.comparing(Finding::severity).reversed())
        .limit(MAX_READ)
        .toList();
  }

  /** A result without a level has that of its rule. */
  private static Stream<JsonNode> resultsWithLevels(JsonNode run) {
    Map<String, String> levels = new HashMap<>();
    run.at("/tool/driver/rules")
        .forEach(
            rule ->
                levels.put(
                    rule.path("id").stringValue(""),
                    rule.at("/defaultConfiguration/level").stringValue("warning")));
    return run.path("results")
        .valueStream()
        .map(
            result ->
                result instanceof ObjectNode fields && !fields.has("level")
                    ? fields.put(
                        "level",
                        levels.getOrDefault(fields.path("ruleId").stringValue(""), "warning"))
                    : result);
  }

  private static String uri(String file, @Nullable String folder, Path working) {
    Path path = (folder == null ? working : Path.of(folder)).resolve(file);
    return working.toUri().relativize(path.toUri()).toASCIIString();
  }

  /** Some scanners write a plain path where a URI belongs. */
  private static String unescaped(String uri) {
    try {
      return URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      return uri;
    }
  }

  private static String level(Severity severity) {
    return switch (severity) {
      case LOW -> "note";
      case MEDIUM -> "warning";
      case HIGH -> "error";
    };
  }

  private static Severity severity(String level) {
    return Arrays.stream(Severity.values())
        .filter(each -> level(each).equals(level))
        .findFirst()
        .orElse(Severity.LOW);
  }

  private static String clean(String text) {
    return Texts.shorten(CredentialRedactor.redact(ControlCodes.oneLine(text)), MAX_TEXT);
  }
}
