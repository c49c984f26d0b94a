package dev.selvedge.gateway.report.advisory;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.report.advisory.Advisories.Advisory;
import dev.selvedge.gateway.report.advisory.Advisories.Product;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads what a CVE record (JSON 5) or a CSAF 2 document says of EdgeConnect. */
final class BulletinParser {
  private static final Pattern OURS = Pattern.compile("(?i)edge ?connect|silver ?peak|\\becos\\b");

  /** These share the brand, and run another operating system with releases of its own. */
  private static final Pattern NOT_OURS = Pattern.compile("(?i)(?:sd-?|micro)branch");

  /** A product of a CSAF document: the names of the branches above it, and its own. */
  private record Leaf(String names, String version) {}

  private BulletinParser() {}

  /** Empty for a document about other products. */
  static List<Advisory> read(JsonNode document) {
    if (document.has("cveMetadata")) {
      return fromCveRecord(document);
    }
    if (document.path("document").has("csaf_version")) {
      return fromCsaf(document);
    }
    throw ToolError.invalid("It is neither a CVE record in JSON 5 nor a CSAF document.");
  }

  /** The default status is passed over: by it, these records call even the fixes affected. */
  private static List<Advisory> fromCveRecord(JsonNode record) {
    JsonNode cna = record.at("/containers/cna");
    Map<Product, List<VersionRange>> affected = new EnumMap<>(Product.class);
    for (JsonNode entry : cna.path("affected")) {
      productIn(text(entry.path("product")))
          .ifPresent(
              product -> {
                List<VersionRange> ranges =
                    affected.computeIfAbsent(product, _ -> new ArrayList<>());
                entry
                    .path("versions")
                    .valueStream()
                    .filter(version -> text(version.path("status")).equals("affected"))
                    .forEach(
                        version ->
                            ranges.add(
                                VersionRangeParser.ofCveRecord(
                                    text(version.path("version")),
                                    text(version.path("lessThan")),
                                    text(version.path("lessThanOrEqual")))));
              });
    }
    if (affected.isEmpty()
        && OURS.matcher(cna.at("/descriptions/0/value").asString("")).find()
        && !NOT_OURS.matcher(cna.toString()).find()) {
      throw noReleases();
    }
    return advisories(
        first(record.at("/cveMetadata/cveId")),
        first(cna.path("title"), cna.at("/descriptions/0/value")),
        cna.path("metrics").findPath("baseSeverity"),
        cna.at("/references/0/url"),
        affected);
  }

  private static List<Advisory> fromCsaf(JsonNode csaf) {
    JsonNode head = csaf.path("document");
    Map<String, Leaf> leaves = new HashMap<>();
    collect(csaf.path("product_tree"), "", leaves);
    boolean isOurs = productIn(text(head.path("title"))).isPresent();
    List<Advisory> found = new ArrayList<>();
    for (JsonNode flaw : csaf.path("vulnerabilities")) {
      Map<Product, List<VersionRange>> affected = new EnumMap<>(Product.class);
      for (JsonNode id : flaw.at("/product_status/known_affected")) {
        if (isOurs && !leaves.containsKey(text(id))) {
          throw noReleases();
        }
        Leaf leaf = leaves.getOrDefault(text(id), new Leaf("", ""));
        productIn(leaf.names())
            .ifPresent(
                product ->
                    affected
                        .computeIfAbsent(product, _ -> new ArrayList<>())
                        .addAll(VersionRangeParser.ofCsaf(leaf.version())));
      }
      found.addAll(
          advisories(
              first(flaw.path("cve"), head.at("/tracking/id")),
              first(flaw.path("title"), head.path("title")),
              flaw.findPath("baseSeverity"),
              head.at("/references/0/url"),
              affected));
    }
    if (found.isEmpty() && isOurs) {
      throw noReleases();
    }
    return found;
  }

  private static void collect(JsonNode branch, String above, Map<String, Leaf> leaves) {
    String name = text(branch.path("name"));
    JsonNode product = branch.path("product");
    if (product.has("product_id")) {
      leaves.put(
          text(product.path("product_id")),
          new Leaf(above + " " + name + " " + text(product.path("name")), name));
    }
    branch.path("branches").forEach(inner -> collect(inner, above + " " + name, leaves));
  }

  private static List<Advisory> advisories(
      String id,
      String title,
      JsonNode severity,
      JsonNode url,
      Map<Product, List<VersionRange>> affected) {
    if (affected.containsValue(List.of())) {
      throw noReleases();
    }
    if (id.isEmpty() && !affected.isEmpty()) {
      throw ToolError.invalid("It gives an advisory no id.");
    }
    return affected.entrySet().stream()
        .map(
            each ->
                new Advisory(
                    id,
                    title.isEmpty() ? id : title,
                    orNull(text(severity).toLowerCase(Locale.ROOT)),
                    each.getKey(),
                    each.getValue(),
                    true,
                    orNull(text(url))))
        .toList();
  }

  private static Optional<Product> productIn(String name) {
    if (!OURS.matcher(name).find() || NOT_OURS.matcher(name).find()) {
      return Optional.empty();
    }
    return Optional.of(
        name.toLowerCase(Locale.ROOT).contains("orchestrator")
            ? Product.ORCHESTRATOR
            : Product.ECOS);
  }

  private static ToolError noReleases() {
    return ToolError.invalid(
        "It concerns EdgeConnect, but does not list the affected releases. Enter it in"
            + " advisories.yaml.");
  }

  private static String first(JsonNode... values) {
    return Stream.of(values)
        .map(BulletinParser::text)
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("");
  }

  private static String text(JsonNode value) {
    return value.isString() ? Texts.shorten(ControlCodes.oneLine(value.asString()), 300) : "";
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
