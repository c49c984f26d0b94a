package dev.selvedge.market.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Timeline;
import dev.selvedge.market.query.ConditionMask;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.StudyContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Looks for one alert's recurrences in the minutes that it has not seen, and in those that have
 * changed since it saw them.
 */
final class AlertChecker {
  /**
   * What one look found.
   *
   * @param latest the last of its {@code count} recurrences, in order of time
   */
  record Found(Alert.Checked checked, long count, List<Recurrence> latest) {}

  private final StudyContext studyContext;
  private final Query query;
  private final Alert.Checked before;
  private final Call call;
  private final Map<String, Alert.Mark> marks;
  private final TreeSet<Recurrence> latest = new TreeSet<>(Recurrence.ORDER);
  private long count;

  private AlertChecker(StudyContext studyContext, Query query, Alert.Checked before, Call call) {
    this.studyContext = studyContext;
    this.query = query;
    this.before = before;
    this.call = call;
    marks = new TreeMap<>(before.marks());
  }

  /** Takes all that is imported as seen. A hole in it that is filled later is new. */
  static Alert.Checked fromNow(Query query) {
    Map<String, Alert.Mark> marks = new TreeMap<>();
    for (String symbol : query.symbols()) {
      int through = AlertCoverage.completeThrough(query, symbol);
      if (through > 0) {
        marks.put(symbol, new Alert.Mark(through, 0));
      }
    }
    return new Alert.Checked(
        query.revision().last(), marks, query.revision().first(), query.revision().id());
  }

  /** {@code known} are the recurrences that have been reported, in order of time. */
  static Found look(
      StudyContext studyContext,
      Query query,
      Alert.Checked before,
      List<Recurrence> known,
      Call call) {
    AlertChecker watch = new AlertChecker(studyContext, query, before, call);
    if (!query.revision().id().equals(before.revision())) {
      watch.lookAgain(known);
    }
    List<String> grown =
        query.symbols().stream()
            .filter(it -> AlertCoverage.completeThrough(query, it) > before.of(it).through())
            .toList();
    int seen = grown.stream().mapToInt(it -> before.of(it).through()).min().orElse(query.to());
    studyContext.each(query.over(grown, seen + 1, query.to()), call, watch::lookAhead);
    return new Found(
        new Alert.Checked(before.since(), watch.marks, before.earliest(), query.revision().id()),
        watch.count,
        List.copyOf(watch.latest));
  }

  private Alert.Mark lookAhead(FeatureFrame frame) {
    Alert.Mark mark = markOf(frame.symbol());
    int through = AlertCoverage.completeThrough(query, frame.symbol());
    List<Integer> found = starts(frame, mark.through() + 1, through, mark.recurred());
    found.forEach(minute -> note(frame, minute));
    return advance(
        frame.symbol(),
        new Alert.Mark(through, found.isEmpty() ? mark.recurred() : found.getLast()));
  }

  /** Reports what the checked minutes show now, and did not show on the data that was checked. */
  private void lookAgain(List<Recurrence> known) {
    Revision old =
        before.revision() == null
            ? Revision.EMPTY
            : studyContext.dataStore().revision(before.revision());
    int earliest =
        Math.max(
            requireNonNullElse(before.earliest(), before.since()) + 1,
            before.revision() == null && known.size() >= Alerts.MOST_KEPT
                ? known.getFirst().minute() + 1
                : 0);
    Map<String, Integer> changed = firstChanges(old);
    changed.replaceAll((_, minute) -> Math.max(minute, earliest));
    changed.entrySet().removeIf(it -> it.getValue() > before.of(it.getKey()).through());
    if (changed.isEmpty()) {
      return;
    }
    Query range =
        query.over(List.copyOf(changed.keySet()), Collections.min(changed.values()), query.to());
    Function<FeatureFrame, List<Integer>> starts =
        frame ->
            starts(
                frame,
                requireNonNull(changed.get(frame.symbol())),
                before.of(frame.symbol()).through(),
                0);
    List<List<Integer>> earlier = studyContext.each(range.on(old), call, starts);
    studyContext.each(
        range,
        call,
        frame -> {
          TreeSet<Integer> seen =
              new TreeSet<>(earlier.get(range.symbols().indexOf(frame.symbol())));
          known.stream()
              .filter(it -> it.symbol().equals(frame.symbol()))
              .forEach(it -> seen.add(it.minute()));
          int spacing = query.rule().spacingMinutes();
          for (int minute : starts.apply(frame)) {
            if (seen.subSet(minute - spacing + 1, minute + spacing).isEmpty()) {
              note(frame, minute);
              Alert.Mark mark = markOf(frame.symbol());
              advance(
                  frame.symbol(),
                  new Alert.Mark(mark.through(), Math.max(minute, mark.recurred())));
            }
          }
          return frame.symbol();
        });
  }

  /** For each market, the start of the first month that differs in what the condition reads. */
  private Map<String, Integer> firstChanges(Revision old) {
    Set<Partition> same = new HashSet<>(old.partitions());
    boolean ranks =
        query.allClauses().stream().anyMatch(it -> it.feature().id().contains("_xrank"));
    List<Partition> ranked =
        query.revision().partitions().stream().filter(it -> ranks && !same.contains(it)).toList();
    Map<String, Integer> changed = new TreeMap<>();
    for (String symbol : query.symbols()) {
      Stream.concat(
              ranked.stream(),
              AlertCoverage.sources(query, symbol).stream()
                  .flatMap(it -> it.months(query.revision()).stream()))
          .filter(it -> !same.contains(it))
          .forEach(it -> changed.merge(symbol, it.first(), Math::min));
    }
    return changed;
  }

  /** The minutes at which the condition begins to hold, each the rule's spacing after the last. */
  private List<Integer> starts(FeatureFrame frame, int from, int to, int recurred) {
    ConditionMask truth = ConditionMask.of(frame, query);
    BitSet holding = truth.during(truth.holds(), from, to);
    BitSet candles = frame.close().present();
    Timeline timeline = frame.timeline();
    List<Integer> found = new ArrayList<>();
    for (int row = holding.nextSetBit(0); row >= 0; row = holding.nextSetBit(row + 1)) {
      // A gap in the candles does not end a run, unless it is longer than a day and no closure.
      int previous = candles.previousSetBit(row - 1);
      int minute = timeline.minute(row);
      boolean goesOn =
          previous >= 0
              && truth.holds().get(previous)
              && (minute - timeline.minute(previous) <= EpochMinutes.DAY
                  || (timeline.bars().closes() && timeline.isUnbroken(previous, row)));
      if (!goesOn
          && minute - (found.isEmpty() ? recurred : found.getLast())
              >= query.rule().spacingMinutes()) {
        found.add(minute);
      }
    }
    return found;
  }

  private synchronized void note(FeatureFrame frame, int minute) {
    count++;
    latest.add(
        new Recurrence(
            frame.symbol(), EpochMinutes.text(minute), query.readings(frame, minute), null, null));
    if (latest.size() > Alerts.MOST_KEPT) {
      latest.pollFirst();
    }
  }

  private synchronized Alert.Mark markOf(String symbol) {
    return marks.getOrDefault(symbol, before.of(symbol));
  }

  private synchronized Alert.Mark advance(String symbol, Alert.Mark mark) {
    marks.put(symbol, mark);
    return mark;
  }
}
