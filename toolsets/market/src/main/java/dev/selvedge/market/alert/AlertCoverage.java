package dev.selvedge.market.alert;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.query.Clause;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far each market's data lets an alert be checked, and what keeps it from going further. */
final class AlertCoverage {
  /** One kind of data in one market. */
  record Source(String symbol, DataKind kind, @Nullable String column) {
    List<Partition> months(Revision revision) {
      return revision.partitions(symbol, kind).stream()
          .filter(it -> Objects.equals(it.column(), column))
          .toList();
    }

    int last(Revision revision) {
      return months(revision).stream().mapToInt(Partition::last).max().orElse(0);
    }
  }

  private AlertCoverage() {}

  /** All that the condition reads for one market. */
  static List<Source> sources(Query query, String symbol) {
    return Stream.concat(
            Stream.of(new Source(symbol, DataKind.KLINES, null)),
            query.allClauses().stream()
                .map(Clause::feature)
                .flatMap(
                    feature ->
                        feature.inputs().stream()
                            .map(
                                kind ->
                                    new Source(
                                        feature.market().orElse(symbol),
                                        kind,
                                        kind == DataKind.EXTRA
                                            ? feature.column().orElse(null)
                                            : null))))
        .distinct()
        .toList();
  }

  /**
   * The last minute that all of it has reached; 0 if some has none. Candles are often imported
   * first, and must wait.
   */
  static int completeThrough(Query query, String symbol) {
    return sources(query, symbol).stream()
        .mapToInt(it -> it.last(query.revision()))
        .min()
        .orElseThrow();
  }

  /** The earliest minute to which every market has been checked. */
  static int checkedThrough(Query query, Alert.Checked checked) {
    return query.symbols().stream()
        .mapToInt(it -> checked.of(it).through())
        .min()
        .orElse(checked.since());
  }

  /** Every reason why "no recurrence" may not be the whole truth. */
  static List<String> caveats(Query query, Alert.Checked checked) {
    Revision revision = query.revision();
    Map<String, List<String>> markets = new LinkedHashMap<>();
    int latest =
        query.symbols().stream()
            .mapToInt(it -> sources(query, it).getFirst().last(revision))
            .max()
            .orElse(0);
    for (String symbol : query.symbols()) {
      List<Source> sources = sources(query, symbol);
      int candles = sources.getFirst().last(revision);
      for (Source source : sources.subList(1, sources.size())) {
        int last = source.last(revision);
        if (last < candles) {
          String what =
              (source.column() != null
                      ? "the column " + source.column()
                      : source.kind() == DataKind.KLINES
                          ? "candles"
                          : source.kind().label() + " data")
                  + (source.symbol().equals(symbol) ? "" : " of " + source.symbol());
          markets
              .computeIfAbsent(
                  "Waiting for "
                      + what
                      + (last == 0 ? ", of which there is none," : " after " + time(last))
                      + " in ",
                  _ -> new ArrayList<>())
              .add(symbol);
        }
      }
      if (latest - candles >= EpochMinutes.DAY) {
        markets
            .computeIfAbsent(
                "The candles end early, at " + time(candles) + ", in ", _ -> new ArrayList<>())
            .add(symbol);
      }
    }
    checked.marks().keySet().stream()
        .filter(it -> !query.symbols().contains(it))
        .forEach(
            it ->
                markets
                    .computeIfAbsent(
                        "No longer watched, since removed or of longer bars than the rest: ",
                        _ -> new ArrayList<>())
                    .add(it));
    List<String> caveats = new ArrayList<>();
    markets.forEach(
        (reason, symbols) ->
            caveats.add(reason + Texts.shorten(String.join(", ", symbols), 200) + "."));
    if (!revision.id().equals(checked.revision())) {
      caveats.add("It has not been checked against the data as it now stands.");
    }
    return caveats;
  }

  private static String time(int minute) {
    return StudyTextFormatter.time(EpochMinutes.text(minute)) + " UTC";
  }
}
