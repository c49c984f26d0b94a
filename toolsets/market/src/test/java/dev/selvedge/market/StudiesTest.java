package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Resources;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.guide.GrammarTools;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools as a client uses them, on the demo's markets. */
class StudiesTest {
  private static final String MEASURE =
      "{'kind':'touch','direction':'up','magnitude':0.01,'horizon':'1h'}";
  private static final String MOVES =
      "'kind':'reached','direction':'up','magnitude':'0.01','horizon':'1h','from':'2025-01-01','to':'2025-01-12'";

  @TempDir static Path folder;
  private static Desk desk;

  @BeforeAll
  static void start() {
    desk = new Desk(folder, "SELVEDGE_LIMITS_METERED_CALLS_PER_DAY", "1");
    desk.call("make_market_demo", json("{'markets':5,'days':12,'candles_only':true}"));
  }

  @AfterAll
  static void stop() {
    desk.close();
  }

  private static JsonNode document(int from, int to) {
    return json(
        "{'where':{'all':[['feature.ret_1h','lte',-0.005],['times.anchor_time','between',['2025-01-0?','2025-01-0?']]]}}",
        from,
        to);
  }

  private static JsonNode scan(JsonNode document) {
    JsonNode scan = desk.call("run_scan", json("{'document':?,'measure':?}", document, MEASURE));
    assertThat(scan.at("/counts/total_matching").asInt()).isPositive();
    return scan;
  }

  @Test
  void strataBaseRatesHoldoutsAndProposalsAgreeWithAPlainScan() {
    JsonNode counts = scan(document(2, 7)).path("counts");
    JsonNode groups =
        desk.call(
                "run_stratified",
                json(
                    "{'document':{'schema_version':'stratified_query.v1','population':?,'split':{'where':{'all':[['feature.ret_1h_pctrank','lte',0.1]]}}}}",
                    document(1, 7)))
            .path("groups");
    assertThat(groups.valueStream().map(group -> group.path("anchor_count").asInt()))
        .hasSize(3)
        .allMatch(it -> it > 0);
    assertThat(groups.valueStream().mapToInt(group -> group.path("anchor_count").asInt()).sum())
        .isEqualTo(scan(document(1, 7)).at("/counts/total_matching").asInt());
    assertThat(
            desk.call(
                    "base_rate",
                    json(
                        "{'field':'feature.ret_1h','operator':'lte','value':'-0.005','from':'2025-01-02','to':'2025-01-07'}"))
                .at("/counts/predicate_true_buckets"))
        .isEqualTo(counts.path("predicate_true_buckets"));
    assertThat(
            desk.call(
                    "run_holdout",
                    json(
                        "{'document':?,'measure':?,'from':'2025-01-02','to':'2025-01-07'}",
                        document(8, 9),
                        MEASURE))
                .at("/holdout/counts"))
        .isEqualTo(counts);
    JsonNode prepared =
        desk.call(
            "prepare_study",
            json(
                "{'scope':{'from':'2025-01-02','to':'2025-01-07','venue':'binancef'},'setup':[{'field':'feature.ret_1h','operator':'lte','value':-0.005}],'outcome':?,'source':{'kind':'text'}}",
                MEASURE));
    assertThat(prepared.path("allowance_units").asInt(1)).isZero();
    assertThat(scan(prepared.path("document")).path("counts")).isEqualTo(counts);
  }

  @Test
  void eachVariantWidensTheLiftAndSpoilsAHoldout() {
    Caller quant = new Caller("quant", Role.READER, Surface.CLI, "cli", true, false, List.of());
    Function<String, JsonNode> lift =
        horizon ->
            desk.attempt(
                    quant,
                    "run_scan",
                    json(
                        "{'document':{'where':{'all':[['feature.ret_1h','lte',-0.005]]}},'measure':?}",
                        MEASURE.replace("1h", horizon)))
                .orThrow()
                .structured();
    JsonNode holdout =
        json(
            "{'document':?,'measure':?,'from':'2025-01-02','to':'2025-01-07'}",
            document(8, 9),
            MEASURE);
    assertThat(
            desk.attempt(quant, "run_holdout", holdout)
                .orThrow()
                .structured()
                .at("/meta/holdout_seen_by")
                .asInt(-1))
        .isZero();
    JsonNode third = lift.apply("1h");
    JsonNode plain = third.at("/selected_outcome/matched/lift_interval");
    double point = third.at("/selected_outcome/matched/lift").asDouble();
    // Three variants call for 2.394 deviations in place of 1.96.
    for (int end = 0; end < 2; end++) {
      assertThat(third.at("/meta/adjusted_lift_interval/" + end).asDouble())
          .isCloseTo(
              point * Math.pow(plain.path(end).asDouble() / point, 2.394 / 1.96), within(0.001));
    }
    assertThat(lift.apply("4h").at("/meta/variants_tried").asInt()).isEqualTo(4);
    assertThat(
            desk.attempt(quant, "run_holdout", holdout)
                .orThrow()
                .structured()
                .at("/meta/holdout_seen_by")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void viewsOnlyRemoveAndHaveTheirOwnTags() {
    JsonNode brief = desk.call("run_scan", json("{'document':?}", document(2, 7)));
    JsonNode full =
        desk.call(
            "run_scan",
            json(
                "{'document':?,'full_rows':true,'if_none_match':?}",
                document(2, 7),
                brief.at("/projection/etag")));
    JsonNode row = full.at("/occurrences/2");
    assertThat(row.path("setup"))
        .isEqualTo(
            desk.features(row.path("symbol").asString(), row.path("anchor_time").asString()));
    assertThat(row.path("setup").properties())
        .containsAll(brief.at("/occurrences/2/setup").properties());
    JsonNode held =
        desk.call(
            "run_scan",
            json("{'document':?,'if_none_match':?}", document(2, 7), brief.at("/projection/etag")));
    assertThat(held.at("/projection/not_modified").asBoolean()).isTrue();
    assertThat(held.has("occurrences")).isFalse();
  }

  @Test
  void pagesHoldEachOccurrenceOnce() {
    JsonNode document =
        ((ObjectNode) document(2, 4)).set("sort", json("['outcome.mfe_24h','desc']"));
    JsonNode page = desk.call("run_scan", json("{'document':?,'rows':50}", document));
    List<String> ids = new ArrayList<>(page.path("occurrences").findValuesAsString("id"));
    while (page.path("page").has("cursor")) {
      page =
          desk.call(
              "next_page",
              json("{'document':?,'rows':50,'cursor':?}", document, page.at("/page/cursor")));
      ids.addAll(page.path("occurrences").findValuesAsString("id"));
    }
    assertThat(ids)
        .doesNotHaveDuplicates()
        .hasSizeGreaterThan(50)
        .hasSize(page.at("/counts/total_matching").asInt());
  }

  @Test
  void aServersCallerPaysOnlyForFreshStudies() {
    Caller guest = new Caller("guest", Role.READER, Surface.REST, "rest", false, false, List.of());
    Function<Integer, Result> run =
        day -> desk.attempt(guest, "run_scan", json("{'document':?}", document(day, 6)));
    assertThat(
            desk.attempt(guest, "outcome_first", json("{?,'symbols':'synthetic01'}", MOVES))
                .structured()
                .at("/feasibility/reasons")
                .toString())
        .contains("1 market");
    assertThat(run.apply(3).orThrow().structured().at("/meta/cache").asString()).isEqualTo("miss");
    assertThat(run.apply(4).structured().at("/error/details").toString())
        .contains("RESEARCH_ALLOWANCE_EXHAUSTED", "retry_after_seconds");
    assertThat(run.apply(3).orThrow().structured().at("/meta/variants_tried").asInt()).isEqualTo(2);
  }

  @Test
  void outcomeFirstCountsWhatItsRerunsFind() {
    JsonNode whole = desk.call("outcome_first", json("{?,'full_rows':true}", MOVES));
    JsonNode rerun = scan(whole.at("/rows/0/setup_first_rerun"));
    assertThat(rerun.at("/reproducibility_key/canonical_query_hash"))
        .isEqualTo(whole.at("/rows/0/setup_first_rerun_hash"));
    assertThat(rerun.at("/counts/predicate_true_buckets"))
        .isEqualTo(whole.at("/rows/0/usual/true"));
    assertThat(rerun.at("/selected_outcome/reference/count"))
        .isEqualTo(whole.at("/population/positive_anchors"));
    JsonNode episode = whole.at("/episodes/3");
    Instant start = Instant.parse(episode.path("representative_anchor").asString());
    for (int before : List.of(0, 60)) {
      JsonNode pointed =
          desk.call(
              "outcome_first",
              json(
                  "{?,'pointed':{'symbol':?,'at':'?'}}",
                  MOVES,
                  episode.path("symbol"),
                  start.minusSeconds(before)));
      assertThat(pointed.at("/pointed/in_population").asBoolean()).isEqualTo(before == 0);
      assertThat(pointed.path("rows")).hasSize(12);
    }
  }

  private static String image(String id, String event, String end, String source, String price) {
    return json(
            "{'image_id':'?','event_id':'?','relation':'unknown','symbol':{'value':'synthetic01','source':'visible','evidence':''},'venue':{'value':'binancef','source':'user'},'market_type':{'value':'perpetual','source':'user'},'timeframe':{'value':null,'source':'missing'},'time_zone':{'value':'UTC','source':'visible'},'start':{'value':{'at':'2025-01-05T00:00:00Z'?},'source':'visible'},'end':{'value':{'at':'2025-01-05T?:00Z'},'source':'?'},'unsupported':[]}",
            id,
            event,
            price,
            end,
            source)
        .toString();
  }

  private static JsonNode observed(String... images) {
    return json(
        "{'schema_version':'screenshot_observation.v1','images':[?]}", String.join(",", images));
  }

  @Test
  void chartsAreGroundedOrAskedAboutAndThenInvestigated() {
    String good = image("a", "dip", "04:00", "visible", "");
    Map.of(
            image("b", "dip", "04:00", "inferred", ""),
            "What is its end",
            image("b", "dip", "04:00", "visible", ",'price':1,'tolerance':99"),
            "recorded close",
            image("b", "other", "05:00", "visible", ""),
            "overlaps")
        .forEach(
            (image, question) ->
                assertThat(
                        desk.call(
                                "ground_screenshots", json("{'document':?}", observed(good, image)))
                            .path("question")
                            .asString())
                    .contains(question));
    JsonNode twice = observed(good, image("b", "same", "04:00", "user", ""));
    assertThat(
            desk.call("ground_screenshots", json("{'document':?}", twice))
                .path("commonality_input"))
        .isEqualTo(json("{'moments':[{'symbol':'synthetic01','at':'2025-01-04T23:59:00.000Z'}]}"));

    JsonNode move =
        desk.call(
            "investigate_move",
            json(
                "{'document':?,'event_id':'dip','family':'desc_resistance','full_sources':true,'study':{'schema_version':'outcome_first_query.v1','symbols':['synthetic01'],'window':{'from':'2025-01-02','to':'2025-01-09'},'target':?}}",
                twice,
                MEASURE));
    assertThat(move.at("/bundle/offsets/4/features"))
        .isEqualTo(desk.features("synthetic01", "2025-01-04"));
    scan(move.at("/setups/0/setup_first_rerun"));
    assertThat(move.at("/detector/features").has("feature.desc_resistance_active")).isTrue();
    assertThat(
            desk.call(
                    "get_investigation_bundle",
                    json("{'id':?,'full':true}", move.path("bundle_id")))
                .path("bundle"))
        .isEqualTo(move.path("bundle"));
    String moment = "{'symbol':'synthetic01','at':'2025-01-04T23:59:00Z'}";
    assertThat(desk.call("commonality", json("{'moments':[?,?]}", moment, moment)).path("shared"))
        .isEqualTo(move.at("/bundle/offsets/0/standouts"));
  }

  @Test
  void noProseBreaksTheReader() {
    List<String> words =
        List.of(
            "fell 2% in an hour",
            "then",
            "high volume",
            "within 30m",
            "not",
            "ret_1h<1",
            "last week",
            "in may 2025",
            ",",
            "$0",
            "\ue000");
    Property.check(
        100,
        random -> {
          String text =
              Stream.generate(
                      () ->
                          random.nextInt(6) == 0
                              ? Property.awkwardText(random, 5)
                              : Property.oneOf(random, words))
                  .limit(7)
                  .collect(Collectors.joining(" "));
          JsonNode study = desk.call("interpret_prose", Json.object().put("language", text));
          assertThat(study.path("summary").asString()).isNotEmpty();
          assertThat(study.has("document") && (text.contains("$0") || text.contains("not ")))
              .as(text)
              .isFalse();
        });
  }

  @Test
  void aQuestionLeadsToAReport() throws IOException {
    desk.write(
        "study.json",
        "\ufeff" + desk.call("interpret_prose", json("{'language':'fell 1% in an hour'}")));
    JsonNode scan =
        desk.call("run_market_study", json("{'file':'study.json','report':'out.html'}"));
    assertThat(folder.resolve("out.html"))
        .content()
        .contains("SYNTHETIC", ">-0.5%<", "the 1h return is at most -1%")
        .doesNotContain("http");
    JsonNode report =
        desk.call(
            "get_report",
            json("{'hash8':?}", desk.call("get_report", json("{}")).at("/reports/0/hash8")));
    assertThat(report.path("integrity").asString()).isEqualTo("intact");
    assertThat(report.path("reproducibility_key")).isEqualTo(scan.path("reproducibility_key"));
    assertThat(scan.at("/meta/links/report").asString())
        .endsWith("/" + report.path("hash8").asString());
  }

  @Test
  void listingsSayWhatThereIs() throws IOException {
    desk.write(
        ".selvedge/market/sectors.yaml",
        "sectors: {made: [SYNTHETIC01, absent], more: [synthetic01, synthetic02]}");
    JsonNode sector = desk.call("resolve_scope", json("{'sector':'sector_made'}"));
    assertThat(sector.path("symbols")).isEqualTo(json("['synthetic01']"));
    assertThat(sector.path("not_in_universe")).isEqualTo(json("['absent']"));
    assertThat(
            desk.call("resolve_scope", json("{'symbol':'synthetic02'}")).path("sector").asString())
        .isEqualTo("more");
    assertThat(
            desk.call("resolve_scope", json("{'symbol':'synthetic01'}"))
                .path("blockedReason")
                .asString())
        .contains("Several");
    assertThat(desk.call("list_instruments", json("{}")).path("instrument_count").asInt())
        .isEqualTo(5);
    assertThat(
            desk.call("list_features", json("{'search':'FUNDING'}"))
                .path("features")
                .propertyNames())
        .contains("feature.funding_rate", "feature.mins_to_funding")
        .doesNotContain("feature.ret_1h");
  }

  @Test
  void theCardShowsAScanToAnAppsHost() throws IOException {
    JsonNode scan = scan(document(2, 7));
    Path host =
        desk.write(
            "host.html",
            """
            <iframe></iframe><script>
            const frame = document.querySelector("iframe");
            addEventListener("message", ({ data, source }) => {
              const send = (message) => source.postMessage({ jsonrpc: "2.0", ...message }, "*");
              if (data.method === "ui/initialize") send({ id: data.id, result: {} });
              if (data.method === "ui/notifications/initialized") send({ method: "ui/notifications/tool-result", params: { structuredContent: %s } });
              if (data.method === "ui/notifications/size-changed") document.body.replaceChildren(frame.contentDocument.body.innerText);
            });
            frame.srcdoc = %s;
            </script>\
            """
                .formatted(
                    scan,
                    Json.compact(Resources.text(GrammarTools.class, "card.html"))
                        .replace("</", "<\\/")));
    assertThat(rendered(host))
        .contains(
            scan.at("/selected_outcome/matched/count")
                + " of "
                + scan.at("/selected_outcome/matched/present"),
            "mae_1h",
            "-0.5%",
            "SYNTHETIC")
        .doesNotContain("undefined", "NaN", "<iframe");
  }

  @Test
  void aReplayHidesWhatFollowedUntilItIsPlayed() throws IOException {
    JsonNode scan = desk.call("run_scan", json("{'document':?}", document(2, 7)));
    JsonNode row = scan.at("/occurrences/2");
    desk.write("replayed.json", document(2, 7).toString());
    desk.call(
        "save_market_replay",
        json(
            "{'symbol':?,'at':?,'study':'replayed.json','features':'candle_engulfing_1h','out':'replay.html'}",
            row.path("symbol"),
            // As a report writes it.
            Json.tree(row.path("anchor_time").asString().substring(0, 16).replace('T', ' '))));
    // The page is read as it opens, and again after an hour of steps.
    Path page =
        desk.write(
            "played.html",
            Files.readString(folder.resolve("replay.html"))
                + """
                <script>
                const opened = document.body.innerText;
                for (let minute = 0; minute < 60; minute++) document.getElementById("forward").click();
                document.body.replaceChildren(opened + "PLAYED" + document.body.innerText);
                </script>
                """);
    String[] seen = rendered(page).split("PLAYED", -1);

    assertThat(seen[0])
        .contains("SYNTHETIC", "Condition\tholds", "candle_engulfing_1h")
        .doesNotContain("Return", "undefined", "NaN");
    double hour =
        scan.path("outcomes").path(row.path("id").asString()).path("fwd_ret_1h").asDouble();
    assertThat(seen[1])
        .contains("60 after", String.format(Locale.ROOT, "Return\t%+.2f%%", 100 * hour));
  }

  /** The hashes are those of what version 0.1.0 answered. */
  @Test
  void newFeaturesChangeNoResultOfTheSameData() {
    assertThat(
            Stream.of(
                    desk.call(
                        "run_scan",
                        json("{'document':?,'full_rows':true,'full_counts':true}", document(2, 7))),
                    desk.call("outcome_first", json("{?,'full_rows':true}", MOVES)),
                    desk.call("snapshot_at", json("{'symbol':'synthetic01','at':'2025-01-10'}")))
                .map(it -> CanonicalJson.hash(((ObjectNode) it).without("meta")).substring(0, 16)))
        .containsExactly("5a2aefad9e14efb9", "b56bdc1f90d006a7", "8cc1ed04317adc93");
  }

  private static String rendered(Path host) throws IOException {
    Path chromium = Checkout.program("chromium");
    ProcessBuilder browser =
        new ProcessBuilder(
            chromium.toString(),
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--user-data-dir=" + folder.resolve("browser"),
            "--virtual-time-budget=5000",
            "--dump-dom",
            host.toUri().toString());
    return Run.of(browser, "").out();
  }
}
