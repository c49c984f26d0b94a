package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Reports and alerts, while the data under them changes. */
class KeptStudiesTest {
  private static final String DIP = "{'where':{'all':[['feature.ret_1h','lte',-0.02]?]}}";
  private static final List<String> LINES =
      Candles.at(Candles.every(60, "2026-02-01T00:00:00Z", 24 * 12), 1).csv().lines().toList();
  private Desk desk;

  @BeforeEach
  void start(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @AfterEach
  void stop() {
    desk.close();
  }

  private void importDays(String symbol, int first, int end) throws IOException {
    desk.write(
        symbol + ".csv",
        LINES.getFirst() + "\n" + String.join("\n", LINES.subList(1 + 24 * first, 1 + 24 * end)));
    desk.importFiles(symbol + ".csv");
  }

  private String save(String horizon, String name) throws IOException {
    desk.write(
        "study.json",
        json(
                "{'document':?,'measure':{'kind':'close','direction':'up','magnitude':0.01,'horizon':'?'}}",
                json(DIP, ""),
                horizon)
            .toString());
    return desk.call(
            "run_market_study", json("{'file':'study.json','report':'out.html','name':'?'}", name))
        .at("/meta/links/report")
        .asString()
        .replaceFirst(".*/", "");
  }

  private JsonNode report(String id) {
    return desk.call("get_report", json("{'hash8':'?','full':true}", id));
  }

  private JsonNode alert(String name) {
    return desk.call("list_market_alerts", json("{'name':'?'}", name)).at("/alerts/0");
  }

  private List<String> check() {
    return desk.call("check_market_alerts", json("{}"))
        .at("/alerts/0/recurrences")
        .valueStream()
        .map(it -> it.path("anchor_time").asString())
        .toList();
  }

  @Test
  void aReportNeverChanges() throws IOException {
    importDays("abc", 0, 5);
    String first = save("4h", "Dips");
    JsonNode saved = report(first);
    assertThat(Stream.of("/name", "/author", "/data_period/to").map(it -> saved.at(it).asString()))
        .containsExactly("Dips", "owner", "2026-02-06T00:00:00.000Z");
    assertThat(save("4h", "Dips")).isEqualTo(first);
    String otherOutcome = save("24h", "Dips");
    importDays("abc", 5, 9);
    assertThat(List.of(first, otherOutcome, save("4h", "Dips"), save("4h", "Renamed")))
        .doesNotHaveDuplicates();
    assertThat(report(first)).isEqualTo(saved);
    assertThat(desk.call("list_market_runs", json("{}")).path("runs")).hasSize(3);
  }

  @Test
  void daysThatAreFilledInAreCheckedOnce() throws IOException {
    importDays("abc", 0, 2);
    desk.call("add_market_alert", json("{'name':'dip','document':?}", json(DIP, "")));
    importDays("abc", 8, 12);
    List<String> found = new ArrayList<>(check());
    importDays("abc", 2, 8);
    assertThat(alert("dip").path("caveats").toString()).contains("not been checked");
    List<String> filled = check();
    assertThat(filled).isNotEmpty();
    assertThat(
            alert("dip")
                .path("recurrences")
                .valueStream()
                .filter(it -> it.has("is_new"))
                .map(it -> it.path("anchor_time").asString()))
        .containsExactlyElementsOf(filled);
    assertThat(check()).isEmpty();
    assertThat(alert("dip").toString()).doesNotContain("is_new");
    found.addAll(filled);
    desk.call(
        "add_market_alert",
        json("{'name':'dip','document':?,'since':'2026-02-03','force':true}", json(DIP, "")));
    assertThat(found).containsExactlyInAnyOrderElementsOf(check());
  }

  @Test
  void anAlertSaysWhatItHasNotChecked() throws IOException {
    importDays("abc", 0, 9);
    importDays("xyz", 0, 4);
    desk.write(
        "ABC-fundingRate.csv",
        Instant.parse("2026-02-02T00:00:00Z").toEpochMilli() + ",8,-0.0002\n");
    desk.importFiles("ABC-fundingRate.csv");
    desk.call("add_market_alert", json("{'name':'dip','document':?}", json(DIP, "")));
    desk.call(
        "add_market_alert",
        json("{'name':'one','document':?}", json(DIP, ",['identity.symbol','eq','xyz']")));
    desk.call(
        "add_market_alert",
        json("{'name':'funded','document':?}", json(DIP, ",['feature.funding_rate','lt',0]")));
    assertThat(alert("dip").path("checked_through").asString()).startsWith("2026-02-05");
    assertThat(alert("funded").path("caveats").toString())
        .contains(
            "Waiting for funding data after 2026-02-02 00:00 UTC in abc", "there is none, in xyz");
    desk.call("remove_market_data", json("{'symbols':['xyz']}"));
    assertThat(alert("one").path("problem").asString())
        .contains("xyz")
        .doesNotContain("list_instruments");
    assertThat(alert("dip").path("caveats").toString()).contains("No longer watched", "xyz");
  }

  @Test
  void aPeriodThatEndsOnABareDateSaysSo() throws IOException {
    importDays("abc", 0, 3);
    assertThat(
            desk.scan("['times.anchor_time','between',['2026-02-01','2026-02-02']]", "null")
                .at("/meta/warnings/0")
                .asString())
        .contains("that day is not in it");
  }
}
