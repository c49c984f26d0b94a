package dev.selvedge.market.ingest;

import dev.selvedge.api.Doc;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.store.BarSize;
import dev.selvedge.market.store.Revision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an import, a download or the demo added. */
record ImportResult(
    @Doc("The symbols that were read") List<String> symbols,
    @Doc("Rows read; trades, liquidations and the book count by the minute") long rows,
    @Doc("Names all the data as it now stands") String revision,
    @Doc("How many findings there were of each kind") Map<String, Long> findingCounts,
    @Doc("The first 25 of each kind") List<ImportNotices.Finding> findings,
    @Doc("What to know before a study") List<String> notes) {
  static ImportResult of(
      List<String> symbols, long rows, Revision revision, ImportNotices findings) {
    List<String> notes = new ArrayList<>();
    if (revision.symbols().stream().map(it -> it.startsWith(DemoData.PREFIX)).distinct().count()
        > 1) {
      notes.add(
          "Synthetic and real markets now stand together, in cross-market ranks and in studies"
              + " that name no symbol. Take them out with `selvedge market remove"
              + " 'synthetic*'`.");
    }
    Map<BarSize, List<String>> sizes = new LinkedHashMap<>();
    symbols.stream()
        .filter(it -> !revision.bars(it).isEveryMinute())
        .forEach(it -> sizes.computeIfAbsent(revision.bars(it), _ -> new ArrayList<>()).add(it));
    sizes.forEach(
        (bars, its) ->
            notes.add(
                names(its)
                    + ": "
                    + bars.label()
                    + " bars of a market that "
                    + (bars.closes() ? "closes, so spans are trading time." : "never closes.")));
    List<String> bare = symbols.stream().filter(it -> !revision.symbols().contains(it)).toList();
    if (!bare.isEmpty()) {
      notes.add("A study also needs the candles of " + names(bare) + ".");
    }
    return new ImportResult(symbols, rows, revision.id(), findings.counts, findings.listed, notes);
  }

  private static String names(List<String> symbols) {
    return Texts.shorten(String.join(", ", symbols), 100);
  }

  private static String noun(String sort) {
    return sort.equals("idle")
        ? "idle run"
        : sort.equals("extra_column") ? "column note" : sort.replace('_', ' ');
  }

  View view() {
    View view =
        new View()
            .line(
                "Read "
                    + Units.count(rows, "row")
                    + " of "
                    + Units.count(symbols.size(), "market")
                    + ": "
                    + names(symbols))
            .line(Tone.FAINT.of("Revision " + revision));
    findings.forEach(
        it ->
            view.line(
                Tone.WARNING.of(it.file() + (it.line() == null ? "" : ":" + it.line()) + ": "),
                Tone.PLAIN.of(it.message())));
    if (!findingCounts.isEmpty()) {
      view.line(
          "In all: "
              + String.join(
                  ", ",
                  findingCounts.entrySet().stream()
                      .map(it -> Units.count(it.getValue(), noun(it.getKey())))
                      .toList()));
    }
    notes.forEach(it -> view.line(Tone.WARNING.of(it)));
    return view.hint("Next", "selvedge market ask \"price fell 2% in a day\"");
  }
}
