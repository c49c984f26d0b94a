package dev.selvedge.plugins.manage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Span;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Severity;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.store.PluginHistory;
import java.util.List;
import java.util.stream.Stream;

/** Lays plugins out for a person. */
final class PluginViews {
  private record Row(String label, String value) {}

  private PluginViews() {}

  static Span state(PluginSummary card) {
    Tone tone =
        switch (card.state()) {
          case AVAILABLE -> Tone.GOOD;
          case DISABLED, PLATFORM_EXCLUDED -> Tone.FAINT;
          case UNTRUSTED, SETUP_NEEDED -> Tone.WARNING;
          case TAMPERED, UNSUPPORTED, ERROR -> Tone.BAD;
        };
    return tone.of(JsonShape.nameOf(card.state()).replace('_', ' '));
  }

  static View none() {
    return new View()
        .line("There are no plugins.")
        .hint("Find some", "selvedge plugins browse")
        .hint("Install one", "selvedge plugins install SOURCE");
  }

  static View list(List<PluginSummary> cards) {
    if (cards.isEmpty()) {
      return none();
    }
    return problems(
        new View()
            .table(
                List.of("PLUGIN", "VERSION", "KIND", "STATE", "FROM", "DESCRIPTION"),
                cards,
                card ->
                    List.of(
                        Tone.STRONG.of(card.name()),
                        Tone.PLAIN.of(card.version()),
                        Tone.PLAIN.of(card.kind()),
                        state(card),
                        Tone.FAINT.of(JsonShape.nameOf(card.origin())),
                        Tone.PLAIN.of(card.description()))),
        cards);
  }

  static View problems(View view, List<PluginSummary> cards) {
    cards.stream()
        .filter(card -> card.problem() != null && card.state() != PluginState.DISABLED)
        .forEach(
            card ->
                view.blank()
                    .line(
                        Tone.STRONG.of(card.name() + ": "),
                        Tone.PLAIN.of(requireNonNull(card.problem()))));
    return view;
  }

  /** A headline such as "Installed", and what the plugin now offers. */
  static View brief(String verb, PluginSummary card) {
    View view =
        new View()
            .line(
                Tone.PLAIN.of(verb + " "),
                Tone.STRONG.of(card.name()),
                Tone.PLAIN.of((" " + card.version()).stripTrailing() + ": "),
                state(card));
    return card.state() == PluginState.DISABLED ? view : remarks(rows(view, offers(card)), card);
  }

  static View whole(PluginSummary card) {
    View view =
        new View()
            .line(
                Tone.STRONG.of(card.name()),
                Tone.PLAIN.of((" " + card.version()).stripTrailing() + ": "),
                state(card));
    if (!card.description().isEmpty()) {
      view.line(card.description());
    }
    Stream<Row> provenance =
        Stream.of(
            new Row("Location", card.location()),
            new Row("Source", requireNonNullElse(card.source(), "")),
            new Row("Commit", requireNonNullElse(card.commit(), "")),
            new Row("Checksum", requireNonNullElse(card.checksum(), "")),
            new Row("Audit", card.verdict() == null ? "" : JsonShape.nameOf(card.verdict())));
    return remarks(rows(view.blank(), Stream.concat(offers(card), provenance)), card);
  }

  private static Stream<Row> offers(PluginSummary card) {
    return Stream.of(
        new Row("Kind", card.kind()),
        new Row("Trust", JsonShape.nameOf(card.trust())),
        new Row("Tools", String.join(", ", card.tools())),
        new Row("Hooks", card.hooks().size() == 10 ? "all" : String.join(", ", card.hooks())),
        new Row("Commands", String.join(", ", card.commands())),
        new Row("May call", String.join(", ", card.capabilities())),
        new Row("Is given", String.join(", ", card.variables())));
  }

  /** Lines and not a table, which would shorten a long list. */
  private static View rows(View view, Stream<Row> rows) {
    rows.filter(row -> !row.value().isEmpty())
        .forEach(
            row ->
                view.indented(
                    2, Tone.FAINT.of("%-10s".formatted(row.label())), Tone.PLAIN.of(row.value())));
    return view;
  }

  private static View remarks(View view, PluginSummary card) {
    card.findings()
        .forEach(
            finding ->
                view.line(
                    (finding.severity() == Severity.LOW ? Tone.FAINT : Tone.WARNING)
                        .of(finding.rule()),
                    Tone.PLAIN.of(
                        " at "
                            + finding.file()
                            + ":"
                            + finding.line()
                            + ": "
                            + finding.evidence())));
    card.notes().forEach(note -> view.line(Tone.FAINT.of(note)));
    return card.problem() == null ? view : view.line(Tone.WARNING.of(card.problem()));
  }

  static View journal(View view, List<PluginHistory.Line> lines) {
    return view.table(
        List.of("WHEN", "ACTION", "PLUGIN", "DETAIL"),
        lines,
        line ->
            List.of(
                Tone.FAINT.of(line.timestamp().toString().replaceFirst("\\.\\d+", "")),
                (line.reason() != null || line.forced() ? Tone.WARNING : Tone.PLAIN)
                    .of(line.action() + (line.forced() ? " (forced)" : "")),
                Tone.STRONG.of(line.plugin()),
                Tone.PLAIN.of(
                    line.reason() != null
                        ? line.reason()
                        : requireNonNullElse(line.source(), ""))));
  }
}
