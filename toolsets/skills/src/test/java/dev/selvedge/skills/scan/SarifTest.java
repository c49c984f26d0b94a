package dev.selvedge.skills.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Severity;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SarifTest {
  private static final List<String> KEYS =
      List.of(
          "runs",
          "results",
          "locations",
          "physicalLocation",
          "artifactLocation",
          "uri",
          "region",
          "startLine",
          "snippet",
          "text",
          "message",
          "level",
          "ruleId");

  @Test
  void findingsSurviveBeingWrittenAndRead() {
    Path folder = Path.of("/checkout");
    Property.check(
        100,
        random -> {
          List<Scan.Item> items =
              Stream.generate(
                      () ->
                          new Scan.Item(
                              "rule",
                              Property.oneOf(random, List.of(Severity.values())),
                              "a " + Property.text(random, "bcé#%+", 8) + ".md",
                              1 + random.nextInt(900),
                              "e",
                              "m",
                              null))
                  .limit(1 + random.nextInt(5))
                  .toList();
          Scan scan =
              Scan.of(
                  List.of(
                      new Scan.Subject(
                          "s", folder.toString(), "", Verdict.PASS, List.of(), List.of())),
                  items);
          assertThat(Sarif.read(Json.compact(Sarif.of(scan, folder)), "x", folder).orElseThrow())
              .containsExactlyElementsOf(
                  scan.findings().stream()
                      .map(
                          item ->
                              new Finding(
                                  "x/rule", item.severity(), item.file(), item.line(), "e", "m"))
                      .toList());
        });
  }

  @Test
  void anyOutputGivesShortCleanFindings() {
    Property.check(
        400,
        random -> {
          ObjectNode log = Json.object();
          log.putArray("runs").addObject().putArray("results").add(tree(random, 5));
          assertThat(Sarif.read(Json.compact(log), "x", Path.of("/copy")).orElseThrow())
              .singleElement()
              .satisfies(
                  finding -> {
                    assertThat(finding.line()).isPositive();
                    assertThat(finding.file() + finding.message() + finding.evidence())
                        .doesNotContain("\033", "\n")
                        .hasSizeLessThan(601);
                  });
        });
  }

  private static JsonNode tree(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 6)) {
      case 0 -> Json.tree(Property.awkwardText(random, 300));
      case 1 -> Json.tree(random.nextLong() >> random.nextInt(64));
      case 2 -> Json.array().add(tree(random, depth - 1));
      default -> {
        ObjectNode object = Json.object();
        KEYS.stream()
            .filter(_ -> random.nextInt(3) == 0)
            .forEach(key -> object.set(key, tree(random, depth - 1)));
        yield object;
      }
    };
  }
}
