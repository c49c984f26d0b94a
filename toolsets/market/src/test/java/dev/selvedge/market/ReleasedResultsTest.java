package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The hashes are of what release 0.2.0 printed for the same demo, without meta. */
class ReleasedResultsTest {
  private static final String DOCUMENT =
      "{'where':{'all':[['feature.ret_1h','lte',-0.01],['feature.realized_vol_pctrank','gte',0.5],['times.anchor_time','between',['2025-01-02','2025-01-11']]]}}";
  private static final String MEASURE =
      "{'kind':'touch','direction':'up','magnitude':0.02,'horizon':'24h'}";
  private static Desk desk;

  @BeforeAll
  static void start(@TempDir Path folder) {
    desk = new Desk(folder);
    desk.call("make_market_demo", json("{'markets':5,'days':12,'book':true}"));
  }

  @AfterAll
  static void stop() {
    desk.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
"""
run_scan | 12057ecfc614191907fb21bf | {'document':$D,'measure':$M}
run_scan | b22c9de7f3a9000ab6a3e7e5 | {'document':$D,'measure':$M,'full_counts':true}
run_scan | 546cf952d314dd07e22eb6a2 | {'document':{'where':{'all':[]},'sequence':{'steps':[{'all':[['feature.ret_1h_xrank','lte',0.1]]},{'all':[['feature.funding_rate','gt',0],['feature.ret_15m','gte',0.005]]}],'within':'1h'},'occurrence':{'trigger':'rising_edge','spacing_minutes':0}},'full_outcomes':true}
run_cohort | 71e03f7fd8ff7258f7026497 | {'document':$D,'measure':$M,'full_outcomes':true}
run_stratified | f48f4ca55436eb23858d5703 | {'document':{'schema_version':'stratified_query.v1','population':$D,'split':{'where':{'all':[['feature.candle_body_1h','gt',0]]}}},'measure':$M}
run_trade_test | 9f8abcc323e4b4fdf03ada72 | {'document':{'schema_version':'trade_query.v1','population':$D,'rules':{'version':'trade_rules.v1','direction':'short','stop_fraction':0.02,'trail_fraction':0.03,'max_hold_minutes':1440,'fee_bps_per_side':6,'slippage_bps_per_side':10,'overlap':'skip_until_exit','include_funding':true}},'full_trades':true}
base_rate | f321688e7d4d9528175a4027 | {'field':'feature.desc_resistance_short_active','operator':'eq','value':1,'from':'2025-01-02','to':'2025-01-11'}
snapshot_at | 4fccb5956fb159e3bf239010 | {'symbol':'synthetic02','at':'2025-01-10T07:31:00Z'}
get_market_replay | 8147b995fa8003931dfbf6b8 | {'symbol':'synthetic02','at':'2025-01-10T07:31:00Z','document':$D,'minutes':20}
""")
  void aResultHasTheBytesThatItHad(String tool, String hash, String input) {
    JsonNode result = desk.call(tool, json(input.replace("$D", DOCUMENT).replace("$M", MEASURE)));
    assertThat(Sha256.of(Json.compact(result.asObject().without("meta")))).startsWith(hash);
  }
}
