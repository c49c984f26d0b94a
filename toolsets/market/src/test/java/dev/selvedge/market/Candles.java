package dev.selvedge.market;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A random walk at given times, as files of several programs would hold it. */
public final class Candles {
  public final List<Instant> starts;
  public final double[] open;
  public final double[] high;
  public final double[] low;
  public final double[] close;

  private Candles(List<Instant> starts) {
    this.starts = starts;
    open = new double[starts.size()];
    high = open.clone();
    low = open.clone();
    close = open.clone();
  }

  public static Candles at(List<Instant> starts, long seed) {
    Random random = new Random(seed);
    int n = starts.size();
    Candles walk = new Candles(starts);
    for (int i = 0; i < n; i++) {
      walk.open[i] = i == 0 ? 100 : walk.close[i - 1];
      walk.close[i] = Math.rint(1e4 * walk.open[i] * Math.exp(0.015 * random.nextGaussian())) / 1e4;
      walk.high[i] =
          Math.rint(1e4 * Math.max(walk.open[i], walk.close[i]) + random.nextInt(5_000)) / 1e4;
      walk.low[i] =
          Math.rint(1e4 * Math.min(walk.open[i], walk.close[i]) - random.nextInt(5_000)) / 1e4;
    }
    return walk;
  }

  public static List<Instant> every(int minutes, String first, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> Instant.parse(first).plusSeconds(60L * minutes * i))
        .toList();
  }

  /** Hourly bars of New York's sessions, on the weekdays from a date. */
  public static List<Instant> sessions(String first, int days) {
    return LocalDate.parse(first)
        .datesUntil(LocalDate.of(2049, 1, 1))
        .filter(it -> it.getDayOfWeek().getValue() < 6)
        .limit(days)
        .flatMap(
            day ->
                IntStream.range(0, 7)
                    .mapToObj(
                        hour ->
                            day.atTime(9 + hour, 30)
                                .atZone(ZoneId.of("America/New_York"))
                                .toInstant()))
        .toList();
  }

  /** {@code line} has a place for the time, the four prices and the volume. */
  public String lines(String line, Function<Instant, Object> time, String between) {
    return IntStream.range(0, close.length)
        .mapToObj(
            i ->
                line.formatted(
                    time.apply(starts.get(i)), open[i], high[i], low[i], close[i], 1_000 + i % 17))
        .collect(joining(between));
  }

  public String csv() {
    return "time,open,high,low,close,volume\n"
        + lines("%s,%s,%s,%s,%s,%s", Instant::getEpochSecond, "\n");
  }
}
