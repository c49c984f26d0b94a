package dev.selvedge.market.ingest;

import static dev.selvedge.market.Desk.json;
import static java.lang.Double.NaN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.market.Desk;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The order book and the other prices, from files laid out as Binance's are. */
class BookTest {
  /** The start of 2026-02-01. */
  private static final long DAY = 1_769_904_000_000L;

  @TempDir Path folder;
  private Desk desk;

  @BeforeEach
  void start() throws IOException {
    desk = new Desk(folder);
    desk.write("ABC-1m-2026-02-01.csv", candles("101", "5,0,505,3,2,202,0"));
  }

  @AfterEach
  void stop() {
    desk.close();
  }

  private static String candles(String price, String rest) {
    return IntStream.range(0, 30)
        .mapToObj(t -> (DAY + t * 60_000L) + ("," + price).repeat(4) + "," + rest + "\n")
        .collect(joining());
  }

  private double feature(String name, int minute) {
    return desk.features("abc", "2026-02-01T00:%02d:00Z".formatted(minute))
        .path("feature." + name)
        .asDouble(NaN);
  }

  @Test
  void theLastSnapshotOfAMinuteIsKnownAtItsEnd() throws IOException {
    desk.write(
        "ABC-bookDepth-2026-02-01.csv",
        """
        timestamp,percentage,depth,notional
        2026-02-01 00:00:40,-5.00,1,900000
        2026-02-01 00:00:40,-2.00,1,400000
        2026-02-01 00:00:40,-1.00,1,200000
        2026-02-01 00:00:40,1.00,1,50000
        2026-02-01 00:00:40,2.00,1,150000
        2026-02-01 00:00:40,5.00,1,300000
        2026-02-01 00:00:10,-0.20,1,7
        2026-02-01 00:00:10,-1.00,1,7
        2026-02-01 00:01:00,-5,1,900000
        2026-02-01 00:01:00,-2,1,100000
        2026-02-01 00:01:00,-1,1,100000
        2026-02-01 00:01:00,1,1,60000
        2026-02-01 00:01:00,7,1,60000
        """);
    assertThat(desk.importFiles(".").at("/findings/0/message").asString())
        .contains("none of the bands");

    assertThat(feature("book_imbalance", 1)).isEqualTo(0.6);
    assertThat(feature("book_imbalance_5pct", 1)).isEqualTo(0.5);
    // Half of the first percent; and all of it at 50 on average, then half of the second at 125.
    assertThat(feature("depth_cost_bid_100k_bps", 1)).isEqualTo(25);
    assertThat(feature("depth_cost_ask_100k_bps", 1)).isEqualTo(87.5);
    assertThat(feature("depth_bid_pull_max_1m", 2)).isEqualTo(0.75);
    assertThat(feature("depth_cost_ask_100k_bps", 2)).as("it cannot fill").isNaN();
    assertThat(feature("book_imbalance_5pct", 2)).as("no band of an older snapshot").isNaN();
    assertThat(feature("book_imbalance", 6)).isEqualTo(0.25);
    assertThat(feature("book_imbalance", 7)).isNaN();
  }

  @Test
  void quotesGiveOneRevisionInAnyOrder() throws IOException {
    List<String> quotes =
        new ArrayList<>(
            List.of(
                "1,99,1,101,1," + DAY + "," + (DAY + 5),
                "2,99.9,9,100.1,9," + (DAY + 50_000) + "," + (DAY + 50_005),
                "3,99.95,3,100.05,1," + (DAY + 50_000) + "," + (DAY + 50_005),
                "4,50,1,150,1," + (DAY + 959_999) + "," + (DAY + 960_004)));
    for (int minute = 4; minute < 15; minute += 4) {
      quotes.add("9,99.99,1,100.01,1,0," + (DAY + minute * 60_000L));
    }
    Set<JsonNode> revisions = new HashSet<>();
    Property.check(
        4,
        random -> {
          Collections.shuffle(quotes, random);
          desk.write(
              "ABC-bookTicker-2026-02-01.csv",
              (random.nextBoolean()
                      ? "update_id,best_bid_price,best_bid_qty,best_ask_price,best_ask_qty,transaction_time,event_time\n"
                      : "")
                  + String.join("\n", quotes));
          revisions.add(desk.importFiles(".").path("revision"));
        });

    assertThat(revisions).hasSize(1);
    assertThat(feature("spread_bps", 1)).isCloseTo(10, within(1e-9));
    assertThat(feature("quote_imbalance", 1)).isEqualTo(0.5);
    assertThat(feature("spread_max_bps_15m", 15)).isEqualTo(200);
    assertThat(feature("spread_bps", 16))
        .as("the last was not sent yet")
        .isCloseTo(2, within(1e-9));
  }

  @Test
  void otherPricesAreToldByTheirFolderOrByAFlagAndNeverReplaceTheCandles() throws IOException {
    Map<String, String> prices =
        Map.of(
            "indexPriceKlines", "100", "markPriceKlines", "202", "premiumIndexKlines", "-0.0004");
    for (Map.Entry<String, String> each : prices.entrySet()) {
      Files.createDirectories(folder.resolve("um/" + each.getKey() + "/ABC/1m"));
      desk.write(
          "um/" + each.getKey() + "/ABC/1m/ABC-1m-2026-02-01.csv",
          candles(each.getValue(), "0,0,0,60,0,0,0"));
    }
    assertThat(desk.importFiles(".").path("findings")).isEmpty();
    desk.write("ABC-spot.csv", candles("50.5", "5,0,505,3,2,202,0"));
    desk.call("import_market_data", json("{'paths':'ABC-spot.csv','prices':'spot'}"));
    desk.write("ABC-1m-copy.csv", candles("202", "0,0,0,60,0,0,0"));

    assertThatThrownBy(() -> desk.importFiles("ABC-1m-copy.csv")).hasMessageContaining("--prices");
    assertThat(feature("basis_pct", 1)).isCloseTo(0.01, within(1e-12));
    assertThat(feature("mark_dist", 1)).isEqualTo(-0.5);
    assertThat(feature("premium_index", 1)).isEqualTo(-0.0004);
    assertThat(feature("spot_perp_close_basis", 1)).isOne();
  }

  @Test
  void eventsBelongToTheSymbolInTheirLine() throws IOException {
    desk.write(
        "all.csv",
        "time,symbol,side,average_price,accumulated_fill_quantity\n"
            + DAY
            + ",ABC,SELL,10,3\n"
            + DAY
            + ",XYZ,SELL,10,4\n");
    assertThat(desk.importFiles(".").path("symbols")).isEqualTo(json("['abc','xyz']"));
  }

  @Test
  void aCopyOfTheArchiveKeepsItsSpotCandlesApartFromItsFutures() throws IOException {
    for (Map.Entry<String, String> each : Map.of("futures/um", "101", "spot", "50.5").entrySet()) {
      String place = "data/" + each.getKey() + "/daily/klines/ABC/1m";
      Files.createDirectories(folder.resolve(place));
      desk.write(place + "/ABC-1m-2026-02-01.csv", candles(each.getValue(), "5,0,505,3,2,202,0"));
    }
    assertThat(desk.importFiles("data").path("findings")).isEmpty();
    assertThat(feature("spot_perp_close_basis", 1)).isOne();
  }
}
