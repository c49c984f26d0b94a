package dev.selvedge.market.feature;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The minutes of one frame, and the arrays that it has borrowed for them. A year's column is too
 * large to die young, so allocating afresh for each market would spend most of a scan in the
 * collector.
 */
final class MinuteGrid {
  final int origin;
  final int length;
  final Timeline timeline;
  private final Queue<double[]> spare;
  private final List<double[]> borrowed = new ArrayList<>();

  MinuteGrid(int origin, int length, Queue<double[]> spare) {
    this(new Timeline(origin, length), spare);
  }

  MinuteGrid(Timeline timeline, Queue<double[]> spare) {
    this.timeline = timeline;
    origin = timeline.minute(0);
    length = timeline.length();
    this.spare = spare;
  }

  /** Its content is whatever was left in it. */
  double[] borrow() {
    double[] array = spare.poll();
    borrowed.add(array != null && array.length == length ? array : new double[length]);
    return borrowed.getLast();
  }

  void giveBackAllBut(Stream<Series> kept) {
    Set<double[]> used = Collections.newSetFromMap(new IdentityHashMap<>());
    kept.forEach(series -> used.add(series.stored()));
    borrowed.removeIf(array -> !used.contains(array) && spare.add(array));
  }
}
