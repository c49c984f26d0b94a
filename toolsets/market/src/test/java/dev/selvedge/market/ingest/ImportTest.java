package dev.selvedge.market.ingest;

import static dev.selvedge.market.Desk.json;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.market.Desk;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ImportTest {
  /** The start of 2026-02-01. */
  private static final long DAY = 1_769_904_000_000L;

  private static String candles(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            t ->
                "%d,10.5,12.25,9.5,%d.5,100,%d,1050,7,60,630,0\n"
                    .formatted(DAY + t * 60_000L, 10 + t % 2, DAY + t * 60_000L + 59_999))
        .collect(Collectors.joining());
  }

  @Test
  void eachKindIsKnownOnlyOnceItHasHappened(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      desk.write("ABC-1m-2026-02-01.csv", candles(0, 200));
      desk.write("ABC-fundingRate-2026-02.csv", (DAY + 3_600_007) + ",4,-0.0002\n");
      desk.write(
          "ABC-metrics-2026-02-01.csv",
          """
          create_time,symbol,sum_open_interest,sum_open_interest_value,count_toptrader_long_short_ratio,sum_toptrader_long_short_ratio,count_long_short_ratio,sum_taker_long_short_vol_ratio
          2026-02-01 00:05:00,ABC,1000,10500,1,3,4,1
          2026-02-01 01:05:00,ABC,1500,15750,1,3,,1
          """);
      desk.write(
          "ABC-aggTrades-2026-02-01.csv",
          "1,10,1500,1,2,"
              + (DAY + 3_600_000)
              + "000,true\n2,10,500,3,3,"
              + (DAY + 3_660_000)
              + "000,False\n");
      String sold = (DAY + 3_630_000) + ",SELL,LIMIT,IOC,30,9,10,FILLED,30,30\n";
      desk.write(
          "ABC-liquidationSnapshot-2026-02-01.csv",
          "time,side,order_type,time_in_force,original_quantity,price,average_price,order_status,last_fill_quantity,accumulated_fill_quantity\n"
              + sold
              + sold
              + (DAY + 3_690_000)
              + ",BUY,LIMIT,IOC,10,11,10,FILLED,10,10\n");
      assertThat(desk.importFiles(".").path("finding_counts").propertyNames())
          .containsExactly("gap");

      assertThat(desk.features("abc", "2026-02-01T00:09:00Z").has("feature.oi_usd")).isFalse();
      assertThat(
              desk.features("abc", "2026-02-01T00:10:00Z")
                  .path("feature.global_long_ratio")
                  .asDouble())
          .isEqualTo(0.8);
      JsonNode before = desk.features("abc", "2026-02-01T01:00:00Z");
      assertThat(before.propertyNames())
          .doesNotContain(
              "feature.funding_rate", "feature.oi_usd", "feature.large_trade_share_15m");
      assertThat(before.path("feature.liq_notional_usd_1h").asDouble(-1)).isZero();
      JsonNode after = desk.features("abc", "2026-02-01T01:10:00Z");
      Map.of(
              "funding_rate",
              -0.0002,
              "mins_to_funding",
              230.0,
              "oi_contract_change_1h",
              0.5,
              "top_trader_long_ratio",
              0.75,
              "large_trade_share_15m",
              0.75,
              "liq_long_notional_usd_1h",
              300.0,
              "liq_side_skew_1h",
              0.5,
              "taker_buy_ratio_15m",
              0.6,
              "volume_usd_1h",
              63_000.0)
          .forEach(
              (name, value) ->
                  assertThat(after.path("feature." + name).asDouble(NaN))
                      .as(name)
                      .isEqualTo(value));
      assertThat(after.has("feature.global_long_ratio")).isFalse();
    }
  }

  @Test
  void aTableGivesOneRevisionHoweverItWasSaved(@TempDir Path folder) throws Exception {
    String plain =
        "time,open,high,low,close,volume\n"
            + "2026-02-01 00:00,10.5,12,9,11,1200\n"
            + "2026-02-01 00:01,11,12,9,10.25,3\n";
    try (Desk desk = new Desk(folder)) {
      desk.write("abc.csv", plain);
      JsonNode revision = desk.importFiles("abc.csv").path("revision");
      for (String saved :
          List.of(
              "\ufeffPrices\r\n\r\n"
                  + "Date;Time;Open;High;Low;Close;Volume\r\n"
                  + "2026/02/01;00:00;10,5;12;9;11;1.200,0\r\n"
                  + ";;;;;;\r\n"
                  + "2026/02/01;00:01;11;12;9;10,25;3\r\n",
              "CLOSE\tLOW\tHIGH\tOPEN\tVOL\tTimestamp\n"
                  + "10.25\t9\t12\t11\t3\t2026-02-01T01:01:00+01:00\n"
                  + "11\t9\t12\t10.5\t1200\t2026-02-01T00:00:00Z\n",
              "1769904000000000,10.5,12,9,11,\"1,200\"\n1769904060000000,11,12,9,1.025e1,3",
              "time;volume;open;high;low;close\n"
                  + "01.02.2026 00:00;1.200;10,5;12;9;11\n"
                  + "01.02.2026 00:01;3;11;12;9;10,25\n",
              "```csv\n"
                  + "date,time,o,h,l,c,v\n"
                  + "1 Feb 2026,12:00:00 AM,10.5,12,9,11,1 200\n"
                  + "\"Feb 1, 2026\",12:01 am,11,12,9,10.25,3\n"
                  + "```",
              "time,o,h,l,c,v\n46054,10.5,12,9,11,1'200\n46054.0006944444,11,12,9,10.25,3\n",
              "unix,symbol,o,h,l,c,v\n"
                  + "1769904000,A/BC,10.5,12,9,11,1200\n"
                  + "1769904060,A/BC,11,12,9,10.25,3\n")) {
        desk.write("abc.csv", saved);
        JsonNode again = desk.importFiles("abc.csv");
        assertThat(again.path("revision")).as(saved).isEqualTo(revision);
        assertThat(again.path("rows").asInt()).as(saved).isEqualTo(2);
        assertThat(again.path("finding_counts").propertyNames())
            .as(saved)
            .containsExactly("overlap");
      }
      desk.write("abc.csv", plain);
      for (String time :
          List.of(
              "time::TIMESTAMP",
              "(time::TIMESTAMP || '+00')::TIMESTAMPTZ",
              "epoch_ms(time::TIMESTAMP)")) {
        try (Connection duck =
                DriverManager.getConnection(
                    "jdbc:duckdb:;autoinstall_known_extensions=false;autoload_known_extensions=false");
            Statement statement = duck.createStatement()) {
          statement.execute(
              "COPY (SELECT * REPLACE (%s AS time) FROM read_csv('%s')) TO '%s'"
                  .formatted(time, folder.resolve("abc.csv"), folder.resolve("abc.parquet")));
        }
        assertThat(desk.importFiles("abc.parquet").path("revision")).as(time).isEqualTo(revision);
      }
    }
  }

  @Test
  void whatIsWrongIsReportedByFileAndLineAndTheRestGoesIn(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      desk.write(
          "A-1m-2026-02-01.csv",
          candles(0, 3) + "nonsense\n" + candles(5, 7) + candles(6, 7).replace(",100,", ",101,"));
      desk.write("B-1m-2026-02-01.csv", candles(0, 3));
      desk.write("B-1m-2026-02-01.csv.CHECKSUM", "0".repeat(64) + "  B-1m-2026-02-01.csv");
      desk.write("C-1m-2026-02-01.zip", "not a zip");
      desk.write("D-1m-2026-02-01.csv", candles(0, 400).replace(",100,", ",0,"));
      desk.write("E.csv", "time,open,high,low,close\n01/02/2026 00:00,1,1,1,1\n");
      JsonNode imported = desk.importFiles(".");
      assertThat(imported.path("symbols")).isEqualTo(json("['a','d']"));
      assertThat(
              imported
                  .path("findings")
                  .valueStream()
                  .map(
                      it ->
                          Path.of(it.path("file").asString()).getFileName().toString().charAt(0)
                              + ":"
                              + it.path("line").asInt(0)
                              + " "
                              + it.path("kind").asString()))
          .containsExactly(
              "A:4 bad_row",
              "A:7 conflict",
              "A:5 gap",
              "B:0 skipped_file",
              "C:0 skipped_file",
              "D:1 idle",
              "E:0 skipped_file");
    }
  }

  @Test
  void whatReadsTwoWaysWaitsForATellingCellOrIsAskedAbout(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      desk.write(
          "a.csv",
          "time,o,h,l,c\n"
              + "2026-02-12 23:59,1200,1200,1200,1200\n"
              + "2026-02-13 00:00,1200,1200,1200,1200\n");
      JsonNode revision = desk.importFiles("a.csv").path("revision");
      for (String saved :
          List.of(
              "12/02/2026 23:59;1.200;1.200;1.200;1.200\n"
                  + "13/02/2026 00:00;1.200;1.200;1.200;1.200,0\n",
              "2/12/2026 11:59 PM;1,200;1,200;1,200;1,200\n"
                  + "2/13/2026;1,200;1,200;1,200;1,200.0\n")) {
        desk.write("a.csv", "time;o;h;l;c\n" + saved);
        assertThat(desk.importFiles("a.csv").path("revision")).as(saved).isEqualTo(revision);
      }
      desk.write("a.csv", "time;o;h;l;c\n12/02/2026 23:59;1.200;1.200;1.200;1.200\n");
      assertThatThrownBy(() -> desk.importFiles("a.csv"))
          .hasMessageContainingAll("'12/02/2026' on line 2", "--dates");
      assertThatThrownBy(
              () -> desk.call("import_market_data", json("{'paths':'a.csv','dates':'day_first'}")))
          .hasMessageContainingAll("'1.200' on line 2", "--decimals");
      assertThat(
              desk.call(
                      "import_market_data",
                      json("{'paths':'a.csv','dates':'day_first','decimals':'comma'}"))
                  .path("revision"))
          .isEqualTo(revision);
    }
    assertThat(List.of("\u22120.5", "(0.5)", "0.5-", "-\uff10.\uff15"))
        .allMatch(it -> NumberParser.number(it, false) == -0.5);
    assertThat(TimeParser.millis("1769904000.007", false)).isEqualTo(DAY + 7);
  }

  @Test
  void theDemoCanBeTakenOutAgain(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      desk.write("a.csv", candles(0, 3));
      JsonNode alone = desk.importFiles("a.csv").path("revision");
      assertThat(
              desk.call("make_market_demo", json("{'markets':2,'days':1}"))
                  .at("/notes/0")
                  .asString())
          .contains("market remove");
      JsonNode left = desk.call("remove_market_data", json("{'symbols':'SYNTH*'}"));
      assertThat(left.path("revision")).isEqualTo(alone);
      assertThat(
              desk.call(
                      "snapshot_at",
                      json(
                          "{'symbol':'synthetic02','at':'2025-01-02','dataset_revision':?}",
                          left.path("previous_revision")))
                  .path("features"))
          .isNotEmpty();
      desk.call("remove_market_data", json("{'symbols':'a'}"));
      assertThatThrownBy(() -> desk.call("list_instruments", json("{}")))
          .hasMessageContaining("no market data");
    }
  }

  @Test
  void dailyFilesLeaveOneParquetFileForTheirMonth(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      for (int day = 0; day < 9; day++) {
        desk.write("A-1m-2026-02-0" + (day + 1) + ".csv", candles(day * 1_440, day * 1_440 + 5));
      }
      desk.importFiles(".");
      assertThat(folder.resolve(".selvedge/market/parquet").toFile().list()).hasSize(1);
    }
  }

  @Test
  void aCellIsReadAsJavaReadsItOrRefusedPlainly() {
    Property.check(
        2_000,
        random -> {
          String number =
              Property.text(random, "0123456789", 10)
                  + "1."
                  + Property.text(random, "0123456789", 9);
          assertThat(NumberParser.number(number, false)).isEqualTo(Double.parseDouble(number));
          String noise = Property.text(random, "0123456789.,-: e", 20);
          try {
            assertThat(Double.isInfinite(NumberParser.number(noise, random.nextBoolean())))
                .isFalse();
            assertThat(TimeParser.millis(noise, random.nextBoolean())).isPositive();
          } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("' is not");
          }
        });
  }

  @Test
  void aGapBeforeAFileIsReportedWhenItsNewestRowComesFirst(@TempDir Path folder)
      throws IOException {
    try (Desk desk = new Desk(folder)) {
      desk.write("A-1.csv", candles(0, 3));
      desk.write("A-2.csv", String.join("\n", candles(10, 13).lines().toList().reversed()));
      assertThat(desk.importFiles(".").at("/findings/0/message").asString())
          .startsWith("7 minutes missing");
    }
  }

  @Test
  void aFileThatBreaksOffLateStoresNoneOfItsRows(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      desk.write("A-1m.csv", candles(0, 3));
      desk.write("B-1m.csv", candles(0, 35_000) + "\"" + candles(0, 20_000));
      JsonNode imported = desk.importFiles(".");
      assertThat(imported.path("symbols")).isEqualTo(json("['a']"));
      assertThat(imported.at("/findings/0/message").asString())
          .contains("after line 35000", "quotation mark");
      assertThat(folder.resolve(".selvedge/market/scratch")).doesNotExist();
    }
  }
}
