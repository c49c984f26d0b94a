package dev.selvedge.market.alert;

import dev.selvedge.api.Call;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.StudyContext;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Looks for one alert's recurrences in the minutes that it has not seen. However the data arrives,
 * it finds what one look at all of it would.
 */
final class AlertChecker {
  /**
   * What one look found.
   *
   * @param latest the last of its {@code count} recurrences, in order of time
   */
  record Found(Alert.Checked checked, long count, List<Recurrence> latest) {}

  private final Query query;
  private final Alert.Checked before;
  private final Map<String, Alert.Mark> marks;
  private final TreeSet<Recurrence> latest = new TreeSet<>(Recurrence.ORDER);
  private long count;

  private AlertChecker(Query query, Alert.Checked before) {
    this.query = query;
    this.before = before;
    marks = new TreeMap<>(before.marks());
  }

  /** Takes all that is imported as seen. */
  static Alert.Checked fromNow(Query query) {
    Map<String, Alert.Mark> marks = new TreeMap<>();
    for (String symbol : query.symbols()) {
      if (completeThrough(query, symbol) > 0) {
        marks.put(symbol, new Alert.Mark(completeThrough(query, symbol), 0));
      }
    }
    return new Alert.Checked(query.revision().last(), marks);
  }

  static Found look(StudyContext studyContext, Query query, Alert.Checked before, Call call) {
    AlertChecker watch = new AlertChecker(query, before);
    List<String> grown =
        query.symbols().stream()
            .filter(it -> completeThrough(query, it) > before.of(it).through())
            .toList();
    int seen = grown.stream().mapToInt(it -> before.of(it).through()).min().orElse(query.to());
    studyContext.each(query.over(grown, seen + 1, query.to()), call, watch::scan);
    return new Found(
        new Alert.Checked(before.since(), watch.marks), watch.count, List.copyOf(watch.latest));
  }

  /**
   * The last minute that every kind of data in the condition has reached; 0 if one has none.
   * Candles are often imported before the rest, and their minutes must wait for it.
   */
  private static int completeThrough(Query query, String symbol) {
    return Stream.concat(
            Stream.of(DataKind.KLINES),
            query.allClauses().stream().flatMap(it -> it.feature().inputs().stream()))
        .map(kind -> query.revision().partitions(symbol, kind))
        .mapToInt(months -> months.isEmpty() ? 0 : months.getLast().last())
        .min()
        .orElseThrow();
  }

  private Alert.Mark scan(FeatureFrame frame) {
    Alert.Mark mark = before.of(frame.symbol());
    int through = completeThrough(query, frame.symbol());
    ConditionMask truth = ConditionMask.of(frame, query);
    BitSet fresh = truth.during(truth.holds(), mark.through() + 1, through);
    BitSet candles = frame.close().present();
    int recurred = mark.recurred();
    for (int i = fresh.nextSetBit(0); i >= 0; i = fresh.nextSetBit(i + 1)) {
      // A gap in the candles does not end a run, unless it is longer than a day.
      int previous = candles.previousSetBit(i - 1);
      boolean goesOn =
          previous >= 0 && i - previous <= EpochMinutes.DAY && truth.holds().get(previous);
      int minute = frame.origin() + i;
      if (!goesOn && minute - recurred >= query.rule().spacingMinutes()) {
        recurred = minute;
        note(frame, minute);
      }
    }
    return advance(frame.symbol(), new Alert.Mark(through, recurred));
  }

  private synchronized void note(FeatureFrame frame, int minute) {
    Map<String, JsonNode> setup = new TreeMap<>();
    for (Clause clause : query.anchorClauses()) {
      setup.put(
          clause.feature().id(), clause.feature().show(frame.feature(clause.feature()).at(minute)));
    }
    count++;
    latest.add(new Recurrence(frame.symbol(), EpochMinutes.text(minute), setup));
    if (latest.size() > Alerts.MOST_KEPT) {
      latest.pollFirst();
    }
  }

  private synchronized Alert.Mark advance(String symbol, Alert.Mark mark) {
    marks.put(symbol, mark);
    return mark;
  }
}
