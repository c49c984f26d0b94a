package dev.selvedge.market.query;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.Feature;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.query.QueryErrors.Code;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.Revision;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Checks that the data of a revision can answer a query. */
final class DataNeeds {
  private DataNeeds() {}

  /** The markets of a document that names none: those with the shortest bars. */
  static List<String> usualScope(Revision revision) {
    int shortest =
        revision.symbols().stream().mapToInt(it -> revision.bars(it).minutes()).min().orElse(1);
    return revision.symbols().stream()
        .filter(it -> revision.bars(it).minutes() == shortest)
        .toList();
  }

  static void checkSymbol(Revision revision, String symbol, String field, QueryErrors faults) {
    if (!revision.symbols().contains(symbol)) {
      faults.add(
          Code.UNKNOWN_SYMBOL,
          field,
          "No candles are imported for '"
              + Texts.shorten(symbol, 40)
              + "'."
              + DidYouMean.suggest(Texts.head(symbol, 40), revision.symbols())
              + " Call list_instruments.");
    }
  }

  static void check(Query query, QueryErrors faults) {
    Revision revision = query.revision();
    Map<String, String> sizes = new TreeMap<>();
    query.symbols().forEach(it -> sizes.putIfAbsent(revision.bars(it).label(), it));
    if (sizes.size() > 1) {
      faults.add(
          Code.BAR_SIZE_UNSUPPORTED,
          Query.SYMBOL,
          "Bars of different sizes cannot be counted together: "
              + sizes.entrySet().stream()
                  .map(it -> it.getValue() + " has " + it.getKey())
                  .collect(joining(", "))
              + ". Choose markets with one size.");
    }
    for (Clause clause : query.allClauses()) {
      Feature feature = clause.feature();
      feature.market().ifPresent(it -> checkSymbol(revision, it, feature.id(), faults));
      List<String> scope = feature.market().map(List::of).orElse(query.symbols());
      if (!scope.isEmpty() && revision.symbols().contains(scope.getFirst())) {
        check(revision, feature, scope, faults);
      }
    }
  }

  private static void check(
      Revision revision, Feature feature, List<String> scope, QueryErrors faults) {
    String column = feature.column().orElse(null);
    if (column != null) {
      List<String> known =
          scope.stream().flatMap(it -> revision.columns(it).stream()).distinct().toList();
      if (!known.contains(column)) {
        faults.add(
            Code.DATA_NOT_IMPORTED,
            feature.id(),
            "None of these markets was imported with such a column."
                + DidYouMean.suggest(Texts.head(column, 40), known));
      }
      return;
    }
    for (DataKind kind : feature.inputs()) {
      if (scope.stream().allMatch(symbol -> revision.partitions(symbol, kind).isEmpty())) {
        faults.add(
            Code.DATA_NOT_IMPORTED,
            feature.id(),
            "The feature exists, but none of these markets has "
                + kind.label()
                + " data. Import it with `selvedge market import`.");
      }
    }
    BarSize bars = revision.bars(scope.getFirst());
    if (!Universe.canCompute(feature.local(), bars)) {
      faults.add(
          Code.BAR_SIZE_UNSUPPORTED,
          feature.id(),
          "It cannot be made of "
              + bars.label()
              + " bars. Choose a span of whole bars, as in ret_"
              + BarSize.label(3 * bars.minutes())
              + ", or an indicator such as rsi_14.");
    }
  }
}
