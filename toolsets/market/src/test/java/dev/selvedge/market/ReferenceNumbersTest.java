package dev.selvedge.market;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.query.Canonical;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Part;
import dev.selvedge.testkit.Checkout;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ReferenceNumbersTest {
  static JsonNode call(Core core, String tool, String input) {
    return core.dispatcher()
        .call(Caller.owner(), tool, (ObjectNode) Json.parse(input.replace('\'', '"'), "input"))
        .orThrow()
        .structured();
  }

  private static String document(String more) {
    return "{'where':{'all':[['feature.ret_1h','lte',-0.02],['times.anchor_time','between',['2026-02-01T00:00:00Z','2026-03-01T00:00:00Z']]]}"
        + more
        + "}";
  }

  @Test
  void theIndependentCountsComeOutExactly(@TempDir Path folder) {
    try (Core core =
        Core.start(Environment.isolatedIn(folder), new Part("market", MarketToolset::new))) {
      assertThat(
              call(
                      core,
                      "import_market_data",
                      "{'paths':'" + Checkout.shared("data/market/klines/2026-02") + "'}")
                  .path("rows")
                  .asInt())
          .isEqualTo(282_240);
      String measure =
          ",'measure':{'kind':'close','direction':'up','magnitude':0.01,'horizon':'1h'}}";
      Map.of(
              "'spacing_minutes':0",
              "6541 1854",
              "'trigger':'rising_edge','spacing_minutes':0",
              "869 179",
              "'trigger':'rising_edge'",
              "339 63",
              "",
              "351 68")
          .forEach(
              (rule, expected) -> {
                JsonNode scan =
                    call(
                        core,
                        "run_scan",
                        "{'document':" + document(",'occurrence':{" + rule + "}") + measure);
                assertThat(
                        scan.at("/counts/total_matching")
                            + " "
                            + scan.at("/selected_outcome/matched/count"))
                    .isEqualTo(expected);
                assertThat(
                        scan.at("/selected_outcome/reference/count")
                            + " "
                            + scan.at("/selected_outcome/reference/present"))
                    .isEqualTo("28749 281820");
              });
      JsonNode scan = call(core, "run_scan", "{'document':" + document("") + "}");
      assertThat(scan.at("/reproducibility_key/canonical_query_hash").asString())
          .isEqualTo("7e8d07ea2cf84bfef3348ef7219097310a726d8de6ded295d04b70ac7c45fc58");
      assertThat(scan.at("/meta/cache").asString()).isEqualTo("hit");
      assertThat(Json.compact(scan).length()).isLessThan(8_192);
      JsonNode cohort = call(core, "run_cohort", "{'document':" + document("") + measure);
      assertThat(
              cohort.at("/counts/predicate_false_buckets")
                  + " "
                  + cohort.at("/selected_outcome/reference/count"))
          .isEqualTo("275279 26895");
    }
  }

  @Test
  void theHashVectorHoldsAndAnOutcomeCannotSelect() {
    String vector =
        "{'page':{'limit':3},'where':{'all':[['feature.ret_1h','gte',0.05],['feature.turnover_multiple_1h','gte',5.0],['feature.oi_contract_change_1h','lte',-0.02],['times.anchor_time','between',['2025-07-15T00:00:00Z','2026-09-27']]]}}"
            .replace('\'', '"');
    assertThat(Canonical.hash(QueryReader.canonical(Json.parse(vector, "vector"))))
        .isEqualTo("9afc93bfb40d07a34c6e09cb2297e6c9fde431f1568814abe825eb3fa9f86494");
    assertThatThrownBy(
            () ->
                QueryReader.canonical(
                    Json.parse(vector.replace("feature.ret_1h", "outcome.mfe_1h"), "vector")))
        .hasMessageContaining("OUTCOME_IN_PREDICATE");
  }
}
