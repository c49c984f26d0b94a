package dev.selvedge.market.alert;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.List;
import java.util.stream.Stream;

/** Alerts for a person at a terminal. */
final class AlertViews {
  private static final int SHOWN = 20;

  private AlertViews() {}

  static View added(AlertTools.Entry alert) {
    return new View()
        .line("Saved " + alert.name() + ": " + PlainWords.condition(alert.document()) + ".")
        .line(
            Tone.FAINT.of(
                "It watches the data after "
                    + StudyTextFormatter.time(alert.checkedThrough())
                    + " UTC."))
        .hint("After each import", "selvedge market alerts check");
  }

  static View checked(AlertTools.Checks checks) {
    if (checks.alerts().isEmpty()) {
      return none();
    }
    View view = new View();
    for (AlertTools.Check check : checks.alerts()) {
      view.line(
          Tone.STRONG.of(check.name() + ": "),
          check.problem() != null
              ? Tone.BAD.of(check.problem())
              : Tone.PLAIN.of(
                  check.count() == 0
                      ? (check.caveats().isEmpty()
                          ? "nothing new"
                          : "nothing new in what could be checked")
                      : Units.count(check.count(), "new recurrence")));
      check.caveats().forEach(it -> view.line(Tone.WARNING.of(it)));
      List<Recurrence> all = check.recurrences();
      table(view, all.subList(Math.max(0, all.size() - SHOWN), all.size()));
      if (all.size() > SHOWN) {
        view.hint("The earlier ones", "selvedge market alerts list " + check.name());
      }
    }
    return view;
  }

  static View listed(AlertTools.Listed listed) {
    View view = listed.alerts().isEmpty() ? none() : new View();
    for (AlertTools.Entry alert : listed.alerts()) {
      view.line(
          Tone.STRONG.of(alert.name() + ": "),
          Tone.PLAIN.of(
              PlainWords.condition(alert.document())
                  + "; "
                  + PlainWords.scope(alert.document())
                  + ". "),
          Tone.FAINT.of(
              "Checked through " + StudyTextFormatter.time(alert.checkedThrough()) + " UTC."));
      if (alert.problem() != null) {
        view.line(Tone.BAD.of("It cannot be checked. " + alert.problem()));
      }
      alert.caveats().forEach(it -> view.line(Tone.WARNING.of(it)));
      table(view, alert.recurrences());
    }
    return view;
  }

  private static void table(View view, List<Recurrence> recurrences) {
    if (!recurrences.isEmpty()) {
      view.table(
          List.of("Market", "Time", "Readings"),
          recurrences,
          it ->
              Stream.of(
                      it.symbol(),
                      StudyTextFormatter.typedTime(it.anchorTime())
                          + (it.isNew() == null ? "" : " (new)"),
                      PlainWords.readings(it.setup()))
                  .map(Tone.PLAIN::of)
                  .toList());
    }
  }

  private static View none() {
    return new View().hint("There is no alert. Save one", "selvedge market alerts add NAME FILE");
  }
}
