package dev.selvedge.market.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What waits on disk comes back as a plain list and map would have kept it. */
class RowSpoolTest {
  private static final int START = EpochMinutes.firstOf(YearMonth.of(2025, 1));

  @TempDir Path folder;

  private static List<List<Double>> rowsOf(RowSpool.Table table) {
    List<List<Double>> all = new ArrayList<>();
    table.forEach(
        rows ->
            IntStream.range(0, rows.size())
                .forEach(
                    r ->
                        all.add(
                            List.of(
                                (double) rows.minute(r),
                                (double) rows.line(r),
                                rows.value(r, 0)))));
    return all;
  }

  @Test
  void rowsComeBackByMonthAndThenInTheFilesOrder() {
    Property.check(
        3,
        random -> {
          try (RowSpool spool = new RowSpool(folder)) {
            List<RowSpool.Table> tables =
                List.of(spool.newTable(DataKind.MARK, "a"), spool.newTable(DataKind.MARK, "b"));
            List<List<Double>> expected = new ArrayList<>();
            for (int line = 0; line < 80_000; line++) {
              int minute = START + random.nextInt(100 * EpochMinutes.DAY);
              double value = random.nextDouble();
              tables.get(line % 2).add(minute, line, value);
              if (line % 2 == 0) {
                expected.add(List.of((double) minute, (double) line, value));
              }
            }
            expected.sort(
                Comparator.comparing(it -> EpochMinutes.monthOf(it.getFirst().intValue())));
            assertThat(rowsOf(tables.getFirst())).isEqualTo(expected);
          }
        });
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void eventsAddUpInAnyOrderOverMoreDaysThanAreHeld() {
    Property.check(
        2,
        random -> {
          try (RowSpool spool = new RowSpool(folder)) {
            MinuteAggregator events = new MinuteAggregator(DataKind.LIQUIDATIONS, spool.scratch());
            Map<Double, Double> expected = new HashMap<>();
            for (int event = 0; event < 3_000; event++) {
              int minute = START + random.nextInt(250) * EpochMinutes.DAY + random.nextInt(3);
              double usd = random.nextDouble(1, 2);
              events.add("a", minute * 60_000L + random.nextInt(60_000), 0, usd);
              expected.merge(minute + 1.0, usd, Double::sum);
            }
            RowSpool.Table table = spool.newTable(DataKind.LIQUIDATIONS, "a");
            events.drainTo(_ -> table);
            assertThat(
                    rowsOf(table).stream()
                        .filter(it -> it.getLast() > 0)
                        .collect(Collectors.toMap(List::getFirst, List::getLast)))
                .isEqualTo(expected);
          }
        });
  }
}
