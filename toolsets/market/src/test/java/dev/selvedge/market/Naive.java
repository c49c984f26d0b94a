package dev.selvedge.market;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A second implementation that shares nothing with the engine, and is as plain as can be. */
final class Naive {
  record Bar(double open, double high, double low, double close) {}

  record Rules(boolean isLong, double stop, double target, double trail, int hold, boolean skips) {}

  record Trade(String status, int exit, double price, double net, double funding) {}

  static final int START = (int) LocalDate.of(2025, 1, 28).toEpochDay() * 1_440;
  static final Map<String, Integer> HORIZONS =
      Map.of("30m", 30, "1h", 60, "4h", 240, "24h", 1_440, "72h", 4_320, "7d", 10_080);

  /** By the minutes from the start to a bar's end; null in a gap. */
  private final Bar[] bars;

  private final Map<Integer, Double> funding = new TreeMap<>();
  private final Map<Integer, Map<String, Double>> outcomes = new HashMap<>();

  Naive(Random random, int minutes) {
    bars = new Bar[minutes];
    double close = 100;
    for (int t = 0; t < minutes; t++) {
      t += random.nextInt(400) == 0 ? random.nextInt(90) : 0;
      double open = close * (1 + 0.002 * random.nextGaussian());
      close = Math.rint(open * (1 + 0.003 * random.nextGaussian()) * 100) / 100;
      if (t < minutes) {
        bars[t] =
            new Bar(
                open,
                Math.max(open, close) * (1 + random.nextDouble() / 300),
                Math.min(open, close) * (1 - random.nextDouble() / 300),
                close);
      }
    }
    for (int t = -480; t < minutes + 480; t += 480) {
      funding.put(t, random.nextGaussian() / 1_000);
    }
  }

  String candlesAsCsv() {
    StringBuilder text = new StringBuilder("time,open,high,low,close\n");
    for (int t : minutes()) {
      text.append(
          Stream.of((START + t - 1) * 60_000L, bar(t).open, bar(t).high, bar(t).low, bar(t).close)
              .map(String::valueOf)
              .collect(Collectors.joining(",", "", "\n")));
    }
    return text.toString();
  }

  /** Every other settlement is stamped a little late, as real ones are. */
  String fundingAsCsv() {
    StringBuilder text = new StringBuilder("calc_time,funding_interval_hours,last_funding_rate\n");
    funding.forEach(
        (t, rate) ->
            text.append((START + t) * 60_000L + (t % 960 == 0 ? 0 : 7))
                .append(",8,")
                .append(rate)
                .append('\n'));
    return text.toString();
  }

  private Bar bar(int t) {
    return t >= 0 && t < bars.length ? bars[t] : null;
  }

  List<Integer> minutes() {
    return IntStream.range(0, bars.length).filter(t -> bar(t) != null).boxed().toList();
  }

  /** Null where it cannot be told. */
  Boolean fell(int t, int span, double threshold) {
    if (bar(t) == null || bar(t - span) == null) {
      return null;
    }
    return bar(t).close / bar(t - span).close - 1 <= threshold;
  }

  Map<String, Double> outcomes(int t) {
    return outcomes.computeIfAbsent(
        t,
        _ -> {
          Map<String, Double> found = new HashMap<>();
          HORIZONS.forEach(
              (name, span) -> {
                if (bar(t + span) != null) {
                  double high = 0;
                  double low = Double.MAX_VALUE;
                  for (int later = t + 1, end = t + span; later <= end; later++) {
                    Bar bar = bars[later];
                    high = (bar != null && bar.high > high) ? bar.high : high;
                    low = (bar != null && bar.low < low) ? bar.low : low;
                  }
                  found.put("fwd_ret_" + name, bar(t + span).close / bar(t).close - 1);
                  found.put("mfe_" + name, high / bar(t).close - 1);
                  found.put("mae_" + name, low / bar(t).close - 1);
                }
              });
          return found;
        });
  }

  List<Trade> trades(List<Integer> signals, Rules rules) {
    List<Trade> trades = new ArrayList<>();
    int busyUntil = 0;
    for (int signal : signals) {
      Trade trade =
          rules.skips && signal < busyUntil
              ? new Trade("skipped_overlap", busyUntil, 0, 0, 0)
              : trade(signal, rules);
      busyUntil = trade.exit;
      trades.add(trade);
    }
    return trades;
  }

  private Trade trade(int signal, Rules rules) {
    if (bar(signal + 1) == null) {
      return new Trade("unavailable_entry", signal, 0, 0, 0);
    }
    double entry = bar(signal + 1).open;
    double stop = rules.isLong ? entry * (1 - rules.stop) : entry * (1 + rules.stop);
    double target = rules.isLong ? entry * (1 + rules.target) : entry * (1 - rules.target);
    for (int t = signal + 1; bar(t) != null; t++) {
      Bar bar = bar(t);
      if (rules.isLong ? bar.low <= stop : bar.high >= stop) {
        return settle(
            signal, t, rules.isLong ? Math.min(bar.open, stop) : Math.max(bar.open, stop), rules);
      }
      if (rules.target > 0 && (rules.isLong ? bar.high >= target : bar.low <= target)) {
        return settle(signal, t, target, rules);
      }
      if (t == signal + rules.hold) {
        return settle(signal, t, bar.close, rules);
      }
      if (rules.trail > 0) {
        stop =
            rules.isLong
                ? Math.max(stop, bar.close * (1 - rules.trail))
                : Math.min(stop, bar.close * (1 + rules.trail));
      }
    }
    return new Trade("unavailable_path", signal + rules.hold, 0, 0, 0);
  }

  /** With 6 basis points of fee and 10 of slippage on each side. */
  private Trade settle(int signal, int exit, double price, Rules rules) {
    double entry = bar(signal + 1).open;
    double in = entry * (rules.isLong ? 1.001 : 0.999);
    double out = price * (rules.isLong ? 0.999 : 1.001);
    double paid =
        IntStream.range(signal + 1, exit)
            .filter(funding::containsKey)
            .mapToDouble(t -> funding.get(t) * bar(t).close / entry)
            .sum();
    return new Trade(
        "completed",
        exit,
        price,
        ((rules.isLong ? out - in : in - out) - 0.0006 * (in + out)) / in,
        rules.isLong ? -paid : paid);
  }
}
