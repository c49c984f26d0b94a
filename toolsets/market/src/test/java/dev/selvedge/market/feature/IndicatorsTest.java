package dev.selvedge.market.feature;

import static dev.selvedge.market.Desk.json;
import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.api.Resources;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.Candles;
import dev.selvedge.market.Desk;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.hosts.NetworkNamespace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class IndicatorsTest {
  private static JsonNode replay(Desk desk, String symbol, Instant at, String feature, int reach) {
    return desk.call(
            "get_market_replay",
            json(
                "{'symbol':'?','at':'?','features':['?'],'minutes':?}", symbol, at, feature, reach))
        .path("minutes");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 60})
  void everyIndicatorAgreesWithTaLib(int bar, @TempDir Path folder) throws Exception {
    String python = System.getenv("SELVEDGE_TEST_TALIB_PYTHON");
    Checkout.need(python != null, "SELVEDGE_TEST_TALIB_PYTHON names no Python that has TA-Lib");
    Candles candles =
        Candles.at(
            bar == 1
                ? Candles.every(1, "2026-02-01T00:00:00Z", 420)
                : Candles.sessions("2025-02-03", 60),
            bar);
    try (Desk desk = new Desk(folder);
        NetworkNamespace network = new NetworkNamespace()) {
      Path file = desk.write("abc.csv", candles.csv());
      desk.importFiles("abc.csv");
      Process peer =
          network
              .command(
                  folder,
                  List.of(
                      python,
                      "-c",
                      Resources.text(IndicatorsTest.class, "/indicators.py"),
                      file.toString()))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      JsonNode expected =
          Json.parse(new String(peer.getInputStream().readAllBytes(), UTF_8), "TA-Lib's output");
      assertThat(expected).hasSize(16);
      expected.forEachEntry(
          (name, readings) -> {
            JsonNode ours =
                replay(desk, "abc", candles.starts.get(210).plusSeconds(60L * bar), name, 210);
            assertThat(ours).hasSameSizeAs(readings);
            for (int i = 0; i < readings.size(); i++) {
              JsonNode value = ours.get(i).path("features").path("feature." + name);
              if (readings.get(i).isNull()) {
                // TA-Lib holds the MACD line back until its signal line starts.
                assertThat(value.isMissingNode() || name.equals("macd_12_26"))
                    .as(name + " at " + i)
                    .isTrue();
              } else {
                assertThat(
                        value.isString()
                            ? List.of("none", "above", "below").indexOf(value.asString())
                            : value.asDouble(NaN))
                    .as(name + " at " + i)
                    .isCloseTo(readings.get(i).asDouble(), within(1e-8));
              }
            }
          });
    }
  }

  @Test
  void anIndicatorOfLongerBarsIsThatOfTheSameBarsImported(@TempDir Path folder) throws IOException {
    Candles minutes = Candles.at(Candles.every(1, "2026-02-01T00:00:00Z", 600), 7);
    try (Desk desk = new Desk(folder)) {
      desk.write("fine.csv", minutes.csv());
      desk.write(
          "coarse.csv",
          "time,open,high,low,close\n"
              + IntStream.range(0, 40)
                  .map(i -> 15 * i)
                  .mapToObj(
                      i ->
                          minutes.starts.get(i)
                              + ","
                              + minutes.open[i]
                              + ","
                              + Arrays.stream(minutes.high, i, i + 15).max().orElseThrow()
                              + ","
                              + Arrays.stream(minutes.low, i, i + 15).min().orElseThrow()
                              + ","
                              + minutes.close[i + 14])
                  .collect(joining("\n")));
      desk.importFiles(".");
      for (String name : List.of("rsi_14", "atr_pct_14", "bb_position_20")) {
        assertThat(desk.reading("fine", "2026-02-01T09:14:00Z", name + "_15m"))
            .isNotNaN()
            .isEqualTo(desk.reading("coarse", "2026-02-01T09:00:00Z", name));
      }
      assertThat(desk.reading("fine", "2026-02-01T09:00:00Z", "ret_97m"))
          .isEqualTo(minutes.close[539] / minutes.close[442] - 1);
    }
  }
}
