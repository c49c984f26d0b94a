package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Seeded studies of random data with gaps, across a month's end, beside {@link Naive}. */
class NaiveAgreementTest {
  private static final int MINUTES = 10_600;

  @TempDir static Path folder;
  private static Desk desk;
  private static Naive naive;

  /** A random study: a fall, perhaps as the second step after a deeper and slower one. */
  private record Study(
      double threshold, boolean sequence, boolean edges, int spacing, int from, int to) {
    static Study draw(Random random, boolean sequence) {
      return new Study(
          -0.005 * random.nextInt(1, 5),
          sequence,
          random.nextBoolean(),
          Property.oneOf(random, List.of(1, 7, 60)),
          random.nextInt(-100, 400),
          random.nextInt(3_000, MINUTES + 100));
    }

    JsonNode document() {
      String fall = "['feature.ret_15m','lte'," + threshold + "]";
      return json(
          "{'where':{'all':[?['times.anchor_time','between',['?','?']]]},?'occurrence':{'trigger':'?','spacing_minutes':?}}",
          sequence ? "" : fall + ",",
          EpochMinutes.text(Naive.START + from),
          EpochMinutes.text(Naive.START + to),
          sequence
              ? "'sequence':{'within':'PT30M','steps':[{'all':[['feature.ret_1h','lte',-0.03]]},{'all':["
                  + fall
                  + "]}]},"
              : "",
          edges ? "rising_edge" : "true_minute",
          spacing);
    }

    Boolean holds(int t) {
      Boolean fell = naive.fell(t, 15, threshold);
      if (!sequence || fell == null) {
        return fell;
      }
      return naive.fell(t, 60, -0.03) == null
          ? null
          : fell
              && IntStream.rangeClosed(t - 30, t - 1)
                  .anyMatch(before -> Objects.equals(naive.fell(before, 60, -0.03), true));
    }

    List<Integer> minutes(Predicate<Boolean> wanted) {
      return naive.minutes().stream()
          .filter(t -> t >= from && t <= to && wanted.test(holds(t)))
          .toList();
    }

    List<Integer> anchors() {
      List<Integer> anchors = new ArrayList<>();
      for (int t : minutes(Boolean.TRUE::equals)) {
        if ((!edges || Objects.equals(holds(t - 1), false))
            && (anchors.isEmpty() || t - anchors.getLast() >= spacing)) {
          anchors.add(t);
        }
      }
      return anchors;
    }
  }

  @BeforeAll
  static void start() {
    desk = new Desk(folder);
    Property.check(
        1,
        random -> {
          naive = new Naive(random, MINUTES);
          desk.write("abc.csv", naive.candlesAsCsv());
          desk.write("abc-funding.csv", naive.fundingAsCsv());
          desk.importFiles("abc.csv", "abc-funding.csv");
        });
  }

  @AfterAll
  static void stop() {
    desk.close();
  }

  private static void assertLadders(JsonNode metrics, List<Integer> anchors) {
    assertThat(metrics).hasSize(18);
    metrics.forEachEntry(
        (name, metric) -> {
          double[] values =
              anchors.stream()
                  .map(t -> naive.outcomes(t).get(name))
                  .filter(Objects::nonNull)
                  .mapToDouble(it -> it)
                  .toArray();
          assertThat(metric.path("present").asInt()).as(name).isEqualTo(values.length);
          assertThat(metric.path("absent").asInt())
              .as(name)
              .isEqualTo(anchors.size() - values.length);
          assertThat(metric.path("thresholds")).hasSize(26);
          for (JsonNode rung : metric.path("thresholds")) {
            double size = rung.path("threshold").asDouble();
            int count = 0;
            for (double value : values) {
              count += (size > 0 ? value >= size : value <= size) ? 1 : 0;
            }
            assertThat(rung.path("count").asInt()).as(name + " " + size).isEqualTo(count);
          }
        });
  }

  @Test
  void scansAgree() {
    Property.check(
        8,
        random -> {
          Study study = Study.draw(random, random.nextBoolean());
          JsonNode scan =
              desk.call("run_scan", json("{'document':?,'full_outcomes':true}", study.document()));
          assertThat(scan.at("/counts/total_matching").asInt()).isPositive();
          assertThat(scan.at("/counts/eligible_symbol_buckets").asInt())
              .isEqualTo(study.minutes(Objects::nonNull).size());
          assertLadders(scan.at("/outcomes_summary/metrics"), study.anchors());
          assertLadders(scan.at("/baseline/metrics"), study.minutes(_ -> true));
        });
  }

  @Test
  void cohortsAgree() {
    Property.check(
        3,
        random -> {
          Study study = Study.draw(random, false);
          JsonNode cohort =
              desk.call(
                  "run_cohort", json("{'document':?,'full_outcomes':true}", study.document()));
          assertLadders(cohort.at("/treatment/metrics"), study.anchors());
          assertLadders(cohort.at("/baseline/metrics"), study.minutes(Boolean.FALSE::equals));
        });
  }

  @Test
  void tradesAgreeOnBothSidesAndWithFunding() {
    Set<String> seen = new HashSet<>();
    Property.check(
        16,
        random -> {
          Study study = Study.draw(random, false);
          Naive.Rules rules =
              new Naive.Rules(
                  random.nextBoolean(),
                  0.01 * random.nextInt(1, 5),
                  0.02 * random.nextInt(3),
                  0.015 * random.nextInt(3),
                  random.nextInt(1, 90),
                  random.nextBoolean());
          String side = rules.isLong() ? "long" : "short";
          JsonNode result =
              desk.call(
                  "run_trade_test",
                  json(
                      "{'full_trades':true,'document':{'schema_version':'trade_query.v1','population':?,'rules':{'version':'trade_rules.v1','direction':'?','stop_fraction':?,'target_fraction':?,'trail_fraction':?,'max_hold_minutes':?,'fee_bps_per_side':6,'slippage_bps_per_side':10,'overlap':'?','include_funding':true}}}",
                      study.document(),
                      side,
                      rules.stop(),
                      rules.target(),
                      rules.trail(),
                      rules.hold(),
                      rules.skips() ? "skip_until_exit" : "independent_events"));
          List<Naive.Trade> expected = naive.trades(study.anchors(), rules);
          assertThat(result.path("trades")).hasSameSizeAs(expected);
          for (int i = 0; i < expected.size(); i++) {
            JsonNode trade = result.path("trades").path(i);
            assertThat(trade.path("status").asString()).isEqualTo(expected.get(i).status());
            assertThat(
                    new double[] {
                      trade.path("exit_price").asDouble(0),
                      trade.path("return_after_fees_slippage").asDouble(0),
                      trade.path("funding_return").asDouble(0)
                    })
                .containsExactly(
                    new double[] {
                      expected.get(i).price(), expected.get(i).net(), expected.get(i).funding()
                    },
                    within(1e-10));
            seen.add(side + " " + trade.path("exit_reason").asString(""));
            seen.add(side + (expected.get(i).funding() == 0 ? "" : " funded"));
          }
          assertThat(result.at("/summary/expectancy_after_fees_slippage").asDouble())
              .isCloseTo(
                  expected.stream()
                      .filter(it -> it.price() > 0)
                      .mapToDouble(Naive.Trade::net)
                      .average()
                      .orElseThrow(),
                  within(1e-10));
        });
    assertThat(seen)
        .contains(
            "long stop",
            "long target",
            "long time",
            "long funded",
            "short stop",
            "short target",
            "short time",
            "short funded");
  }

  @Test
  void aSizeOffTheLadderIsCountedExactly() {
    Property.check(
        6,
        random -> {
          Study study = Study.draw(random, false);
          double size = (11 + random.nextInt(80)) / 2_000.0 + 0.0001;
          JsonNode selected =
              desk.call(
                      "run_scan",
                      json(
                          "{'document':?,'measure':{'kind':'?','direction':'?','magnitude':?,'horizon':'?'}}",
                          study.document(),
                          random.nextBoolean() ? "close" : "touch",
                          random.nextBoolean() ? "up" : "down",
                          size,
                          random.nextBoolean() ? "1h" : "4h"))
                  .path("selected_outcome");
          for (String part : List.of("matched", "opposite", "reference")) {
            JsonNode share = selected.path(part);
            double threshold = share.path("threshold").asDouble();
            List<Double> values =
                (part.equals("reference") ? study.minutes(_ -> true) : study.anchors())
                    .stream()
                        .map(t -> naive.outcomes(t).get(share.path("metric").asString()))
                        .filter(Objects::nonNull)
                        .toList();
            assertThat(Math.abs(threshold)).isEqualTo(size);
            assertThat(share.path("present").asInt()).isEqualTo(values.size());
            assertThat(share.path("count").asLong(-1))
                .as(part)
                .isEqualTo(
                    values.stream()
                        .filter(it -> threshold > 0 ? it >= threshold : it <= threshold)
                        .count());
          }
        });
  }
}
