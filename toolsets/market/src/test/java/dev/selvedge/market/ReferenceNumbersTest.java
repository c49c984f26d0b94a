package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReferenceNumbersTest {
  private static final String MEASURE =
      "{'kind':'close','direction':'up','magnitude':0.01,'horizon':'1h'}";

  private static JsonNode study(Desk desk, String tool, String rule) {
    return desk.call(
        tool,
        json(
            "{'document':{'where':{'all':[['feature.ret_1h','lte',-0.02]]},'occurrence':{?}},'measure':?}",
            rule,
            MEASURE));
  }

  private static void assertCounts(JsonNode share, JsonNode expected) {
    assertThat(Stream.of("count", "present", "absent").map(it -> share.path(it).asInt(-1)))
        .containsExactlyElementsOf(
            Stream.of("hits", "present", "absent").map(it -> expected.path(it).asInt()).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-02", "2026-04", "2023-04_05"})
  void theIndependentCountsComeOutExactly(String group, @TempDir Path folder) throws IOException {
    JsonNode expected =
        Json.parse(
            Files.readString(Checkout.shared("data/market/klines/" + group + ".expected.json")),
            group);
    try (Desk desk = new Desk(folder)) {
      assertThat(
              desk.importFiles(Checkout.shared("data/market/klines/" + group).toString())
                  .path("rows")
                  .asInt())
          .isEqualTo(expected.path("rows").asInt());
      Map.of(
              "'spacing_minutes':0",
              "true_minutes",
              "'trigger':'rising_edge','spacing_minutes':0",
              "rising_edges",
              "'trigger':'rising_edge'",
              "rising_edges_after_cooldown",
              "",
              "true_minutes_spaced")
          .forEach(
              (rule, name) -> {
                JsonNode scan = study(desk, "run_scan", rule);
                assertThat(scan.at("/counts/total_matching").asInt())
                    .isEqualTo(expected.path(name).path("count").asInt());
                assertThat(scan.at("/counts/eligible_symbol_buckets").asInt())
                    .isEqualTo(expected.path("eligible_minutes").asInt());
                assertCounts(scan.at("/selected_outcome/matched"), expected.path(name));
                assertCounts(
                    scan.at("/selected_outcome/reference"), expected.path("baseline_all_minutes"));
                assertThat(Json.compact(scan).length()).isLessThan(8_000);
              });
      assertCounts(
          study(desk, "run_cohort", "").at("/selected_outcome/reference"),
          expected.path("false_minutes"));
    }
  }

  private static String hash(String page, String clauses) {
    return CanonicalJson.hash(
        QueryReader.canonical(json("{'page':{?},'where':{'all':[?]}}", page, clauses)));
  }

  @Test
  void theHashVectorsHold() {
    String vector =
        "['feature.ret_1h','gte',0.05],['feature.oi_contract_change_1h','lte',-0.02],['times.anchor_time','between',['2025-07-15T02:00:00+02:00','2026-09-27']]";
    assertThat(hash("'limit':3", vector))
        .isEqualTo("5fdc7699b7d01f0ff1a34d2e548ee6a8fe0da1b072b553371c00661647d13384");
    assertThat(hash("'limit':3", vector + ",['feature.liq_side_skew_1h','gte',0.5]"))
        .isEqualTo("57ee7bbdadb1f13babe278ab3bdaa56cc94a970a87919d565710db6dde37ec34");
    assertThat(hash("'limit':3", vector + ",['feature.turnover_multiple_1h','gte',5.0]"))
        .isEqualTo("9afc93bfb40d07a34c6e09cb2297e6c9fde431f1568814abe825eb3fa9f86494");
    assertThat(
            hash(
                "",
                "['feature.ret_1h','lte','-0.02'],['times.anchor_time','between',['2026-02-01','2026-03-01']]"))
        .isEqualTo("7e8d07ea2cf84bfef3348ef7219097310a726d8de6ded295d04b70ac7c45fc58");
  }

  @Test
  void allFaultsOfADocumentAreToldAtOnce() {
    assertThatThrownBy(
            () ->
                hash(
                    "",
                    "['outcome.mfe_1h','gte',0],['feature.ret_1hr','gte',0],['identity.symbol','eq','BTCUSDT']"))
        .hasMessageContainingAll(
            "OUTCOME_IN_PREDICATE", "UNSUPPORTED_FEATURE", "feature.ret_1h'", "btcusdt");
  }

  @Test
  void aDocumentIsRefusedPlainlyOrHasAFormThatIsItsOwn() {
    List<String> fields =
        List.of(
            "'feature.ret_1h'",
            "'feature.vpin_regime'",
            "'window.vpin.max_4h'",
            "'identity.symbol'",
            "'times.anchor_time'",
            "1");
    List<String> operators = List.of("'gte'", "'eq'", "'in'", "'between'", "'like'");
    List<String> values =
        List.of(
            "0.5",
            "'1e-7'",
            "[0.2,0.1,0.2]",
            "[0,1]",
            "'normal'",
            "['b','a']",
            "'2026-02-01'",
            "null",
            "{}",
            "[[]]",
            "1e999");
    Property.check(
        400,
        random -> {
          JsonNode document =
              json(
                  "{'where':{'all':[[?,?,?]]}}",
                  Property.oneOf(random, fields),
                  Property.oneOf(random, operators),
                  Property.oneOf(random, values));
          JsonNode canonical;
          try {
            canonical = QueryReader.canonical(document);
          } catch (ToolError e) {
            assertThat(e.getMessage()).matches("(?s)[A-Z_]+ at .*");
            return;
          }
          assertThat(QueryReader.canonical(canonical)).isEqualTo(canonical);
        });
  }
}
