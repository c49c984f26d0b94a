package dev.selvedge.market;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tools that count the same minutes in different ways must agree with a plain scan. */
class AgreementTest {
  private static final String FELL = "['feature.ret_1h','lte',-0.005]";
  private static final String MEASURE =
      "{'kind':'touch','direction':'up','magnitude':0.01,'horizon':'1h'}";

  @TempDir static Path folder;
  private static Core core;

  @BeforeAll
  static void start() {
    core = Core.start(Environment.isolatedIn(folder), new Part("market", MarketToolset::new));
    call("make_market_demo", "{'markets':2,'days':8,'candles_only':true}");
  }

  @AfterAll
  static void stop() {
    core.close();
  }

  private static JsonNode call(String tool, String input) {
    return ReferenceNumbersTest.call(core, tool, input);
  }

  private static String days(int from, int to) {
    return "['times.anchor_time','between',['2025-01-0%d','2025-01-0%d']]".formatted(from, to);
  }

  private static String document(int from, int to) {
    return "{'where':{'all':[" + FELL + "," + days(from, to) + "]}}";
  }

  private static JsonNode scan(String document) {
    JsonNode scan = call("run_scan", "{'document':" + document + ",'measure':" + MEASURE + "}");
    assertThat(scan.at("/counts/total_matching").asInt()).isPositive();
    return scan;
  }

  @Test
  void strataAddUpToTheScan() {
    JsonNode groups =
        call(
                "run_stratified",
                "{'document':{'schema_version':'stratified_query.v1','population':"
                    + document(2, 7)
                    + ",'split':{'where':{'all':[['feature.ret_4h','lte',0]]}}}}")
            .path("groups");
    assertThat(groups.valueStream().mapToInt(group -> group.path("anchor_count").asInt()).sum())
        .isEqualTo(scan(document(2, 7)).at("/counts/total_matching").asInt());
    assertThat(groups.at("/split_true/anchor_count").asInt()).isPositive();
    assertThat(groups.at("/split_false/anchor_count").asInt()).isPositive();
  }

  @Test
  void aBaseRateCountsTheScansTrueMinutes() {
    assertThat(
            call(
                    "base_rate",
                    "{'field':'feature.ret_1h','operator':'lte','value':-0.005,'from':'2025-01-02','to':'2025-01-07'}")
                .at("/counts/predicate_true_buckets"))
        .isEqualTo(scan(document(2, 7)).at("/counts/predicate_true_buckets"));
  }

  @Test
  void aHoldoutIsTheSameStudyOnOtherDays() {
    assertThat(
            call(
                    "run_holdout",
                    "{'document':"
                        + document(2, 4)
                        + ",'measure':"
                        + MEASURE
                        + ",'from':'2025-01-06','to':'2025-01-08'}")
                .path("holdout")
                .findValue("matched")
                .path("count"))
        .isEqualTo(scan(document(6, 8)).at("/selected_outcome/matched/count"));
  }

  @Test
  void aPreparedStudyRunsAsTheWrittenOne() {
    JsonNode prepared =
        call(
            "prepare_study",
            "{'scope':{'from':'2025-01-02','to':'2025-01-07'},'setup':[{'field':'feature.ret_1h','operator':'lte','value':-0.005}],'outcome':"
                + MEASURE
                + "}");
    assertThat(scan(prepared.path("document").toString()).path("counts"))
        .isEqualTo(scan(document(2, 7)).path("counts"));
  }

  @Test
  void aSequenceIsAnchoredAtItsLastStepSoonAfterItsFirst() {
    JsonNode row =
        scan("{'where':{'all':["
                + days(2, 7)
                + "]},'sequence':{'within':'30m','steps':[{'all':["
                + FELL
                + "]},{'all':[['feature.ret_1h','gte',0]]}]}}")
            .at("/occurrences/0");
    assertThat(hourlyReturn(row, 0)).isNotNegative();
    assertThat(IntStream.rangeClosed(1, 30).mapToObj(ago -> hourlyReturn(row, ago)))
        .anyMatch(change -> change <= -0.005);
  }

  private static double hourlyReturn(JsonNode row, int minutesBefore) {
    Instant at =
        Instant.parse(row.path("anchor_time").asString()).minus(Duration.ofMinutes(minutesBefore));
    return call("snapshot_at", "{'symbol':" + row.path("symbol") + ",'at':'" + at + "'}")
        .path("features")
        .path("feature.ret_1h")
        .asDouble();
  }

  @Test
  void aResultThatIsHeldIsNotSentAgain() {
    String input = "{'document':" + document(2, 7);
    JsonNode etag = call("run_scan", input + "}").at("/projection/etag");
    JsonNode again = call("run_scan", input + ",'if_none_match':" + etag + "}");
    assertThat(again.at("/projection/not_modified").asBoolean()).isTrue();
    assertThat(again.path("occurrences")).isEmpty();
  }

  @Test
  void listingsSayWhatThereIs() throws IOException {
    Files.writeString(
        folder.resolve(".selvedge/market/sectors.yaml"), "sectors: {made: [synthetic01, absent]}");
    JsonNode sector = call("resolve_scope", "{'sector':'made'}");
    assertThat(sector.findValuesAsString("symbol")).containsExactly("synthetic01");
    assertThat(sector.at("/not_in_universe/0").asString()).isEqualTo("absent");
    assertThat(call("list_instruments", "{}").path("count").asInt()).isEqualTo(2);
    assertThat(call("list_features", "{}").path("features").size()).isGreaterThanOrEqualTo(60);
  }

  @Test
  void momentsAreComparedAndChartsAreGrounded() {
    assertThat(
            call(
                    "commonality",
                    "{'moments':[{'symbol':'synthetic01','at':'2025-01-05'},{'symbol':'synthetic02','at':'2025-01-06'}]}")
                .path("moments")
                .asInt())
        .isEqualTo(2);
    JsonNode grounded =
        call(
            "ground_screenshots",
            "{'observations':[{'symbol':'synthetic01','start':'2025-01-05T00:00:00Z','end':'2025-01-05T04:00:00Z','provenance':'visible'},{'start':'2025-01-05'}]}");
    assertThat(grounded.path("events")).hasSize(1);
    assertThat(grounded.path("clarifications")).hasSize(1);
  }
}
