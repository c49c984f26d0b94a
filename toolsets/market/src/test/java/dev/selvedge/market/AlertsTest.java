package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AlertsTest {
  private static final String FALL = "['feature.ret_15m','lte',-0.02]";

  @TempDir Path folder;
  private Desk desk;
  private Naive naive;
  private List<String> lines;

  @BeforeEach
  void start() throws IOException {
    desk = new Desk(folder);
    naive = new Naive(new Random(2), 4_000);
    lines = naive.candlesAsCsv().lines().skip(1).toList();
    arrive(0, 500);
  }

  @AfterEach
  void stop() {
    desk.close();
  }

  private void arrive(int from, int to) throws IOException {
    desk.write("abc.csv", String.join("\n", lines.subList(from, to)));
    desk.importFiles("abc.csv");
  }

  private void add(String name, String clauses) throws IOException {
    desk.write(
        "study.json",
        json("{'where':{'all':[?,['times.anchor_time','lte','2025-01-28']]}}", clauses).toString());
    desk.call("add_market_alert", json("{'name':'?','file':'study.json'}", name));
  }

  private List<String> check() {
    return desk.call("check_market_alerts", json("{}")).findValuesAsString("anchor_time");
  }

  /** The starts of runs after the first 500 candles, an hour or more apart. */
  private List<String> expected() {
    List<Integer> minutes = naive.minutes();
    List<Integer> starts = new ArrayList<>();
    for (int i = 500; i < minutes.size(); i++) {
      if (Objects.equals(naive.fell(minutes.get(i), 15, -0.02), true)
          && !Objects.equals(naive.fell(minutes.get(i - 1), 15, -0.02), true)
          && (starts.isEmpty() || minutes.get(i) - starts.getLast() >= 60)) {
        starts.add(minutes.get(i));
      }
    }
    assertThat(starts).hasSizeGreaterThan(10);
    return starts.stream().map(t -> EpochMinutes.text(Naive.START + t)).toList();
  }

  @Test
  void eachRecurrenceIsReportedOnceHoweverTheDataArrives() throws IOException {
    add("dip", FALL);
    assertThat(check()).as("what was there is not new").isEmpty();
    List<String> reported = new ArrayList<>();
    Property.check(
        1,
        random -> {
          for (int at = 500; at < lines.size(); ) {
            int end = Math.min(lines.size(), at + random.nextInt(1, 600));
            arrive(at - random.nextInt(3, 50), end);
            reported.addAll(check());
            at = end;
          }
        });

    assertThat(reported).isEqualTo(expected());
    assertThat(check()).isEmpty();
    assertThat(
            desk.call("list_market_alerts", json("{'name':'DIP'}"))
                .findValuesAsString("anchor_time"))
        .isEqualTo(reported);
  }

  @Test
  void ofRacingChecksOneReportsEachRecurrence() throws Exception {
    add("dip", FALL);
    arrive(500, lines.size());
    try (ExecutorService threads = Executors.newFixedThreadPool(6)) {
      assertThat(
              threads
                  .invokeAll(Collections.<Callable<List<String>>>nCopies(6, this::check))
                  .stream()
                  .flatMap(it -> it.resultNow().stream()))
          .isEqualTo(expected());
    }
  }

  @Test
  void candlesWaitForTheOtherDataThatTheConditionNeeds() throws IOException {
    List<String> funding = naive.fundingAsCsv().lines().toList();
    desk.write("abc-funding.csv", String.join("\n", funding.subList(0, 5)));
    desk.importFiles("abc-funding.csv");
    add("dip", FALL + ",['feature.funding_rate','gt',-1]");
    arrive(500, lines.size());
    List<String> reported = new ArrayList<>(check());
    int early = reported.size();
    desk.write("abc-funding.csv", naive.fundingAsCsv());
    desk.importFiles("abc-funding.csv");
    reported.addAll(check());

    assertThat(reported).hasSizeGreaterThan(early).isEqualTo(expected());
  }

  @Test
  void anAlertThatCannotBeCheckedStopsNoOther() throws IOException {
    desk.write("gone.csv", String.join("\n", lines.subList(0, 9)));
    desk.importFiles("gone.csv");
    add("a", FALL + ",['identity.symbol','eq','gone']");
    add("b", FALL);
    assertThatThrownBy(() -> add("B", FALL)).hasMessageContaining("--force");
    desk.call("remove_market_data", json("{'symbols':'gone'}"));
    arrive(500, lines.size());
    JsonNode checked = desk.call("check_market_alerts", json("{}"));

    assertThat(checked.at("/alerts/0/problem").asString())
        .contains("No candles are imported for 'gone'");
    assertThat(checked.path("count").asInt()).isEqualTo(expected().size());
    desk.call("remove_market_alert", json("{'name':'b'}"));
    assertThat(desk.call("list_market_alerts", json("{}")).findValuesAsString("name"))
        .containsExactly("a");
  }

  @Test
  void noModelMayChangeOrCheckOne() {
    Caller model = Caller.localModel(Surface.MCP, Role.ADMIN, true, List.of());
    for (String tool : List.of("add_market_alert", "check_market_alerts", "remove_market_alert")) {
      assertThat(
              desk.attempt(model, tool, json("{'name':'a'}"))
                  .structured()
                  .at("/error/code")
                  .asString())
          .as(tool)
          .isEqualTo("FORBIDDEN");
    }
  }
}
