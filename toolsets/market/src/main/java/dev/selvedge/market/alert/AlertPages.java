package dev.selvedge.market.alert;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.PlainWords;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.List;
import java.util.stream.Stream;

/** The page of alerts, and the forms that add, check and remove them. */
public final class AlertPages {
  private AlertPages() {}

  public static List<Route> routes() {
    return List.of(
        Route.page(PageLinks.ALERTS, Audience.READER, AlertPages::page),
        Route.form(PageLinks.ALERTS + "/add", Audience.OPERATOR, AlertPages::add),
        Route.form(PageLinks.ALERTS + "/check", Audience.OPERATOR, AlertPages::check),
        Route.form(PageLinks.ALERTS + "/remove", Audience.OPERATOR, AlertPages::remove));
  }

  private static PageResponse.Redirect add(PageRequest visit) {
    visit.call(
        "add_market_alert",
        Json.object()
            .put("name", visit.parameter("name").strip())
            .put("document", visit.parameter("document")),
        AlertTools.Entry.class);
    return new PageResponse.Redirect(PageLinks.ALERTS);
  }

  private static PageResponse.Redirect check(PageRequest visit) {
    AlertTools.Checks checks =
        visit.call("check_market_alerts", Json.object(), AlertTools.Checks.class);
    return new PageResponse.Redirect(
        PageLinks.ALERTS,
        Stream.concat(
                Stream.of(
                    new Notice(
                        checks.alerts().stream()
                                .allMatch(it -> it.problem() == null && it.caveats().isEmpty())
                            ? Tone.GOOD
                            : Tone.WARNING,
                        "Found "
                            + Units.count(checks.count(), "new recurrence")
                            + " in what could be checked.")),
                checks.alerts().stream()
                    .filter(it -> it.problem() != null)
                    .map(
                        it ->
                            new Notice(Tone.BAD, it.name() + " was not checked. " + it.problem())))
            .toList());
  }

  private static PageResponse.Redirect remove(PageRequest visit) {
    visit.call(
        "remove_market_alert",
        new AlertTools.Named(visit.parameter("name")),
        AlertTools.Named.class);
    return new PageResponse.Redirect(PageLinks.ALERTS);
  }

  private static PageResponse page(PageRequest visit) {
    List<AlertTools.Entry> alerts =
        visit
            .call(
                "list_market_alerts",
                new AlertTools.Which(visit.given("name").orElse(null)),
                AlertTools.Listed.class)
            .alerts();
    return new PageResponse.Page(
        "Market alerts",
        Html.group(
            Ui.heading(
                "Market alerts",
                "Where saved conditions began to hold in newly imported data. A recurrence predicts"
                    + " nothing."),
            PageLinks.sections(),
            alerts.isEmpty()
                ? Ui.empty(
                    "There is none yet. Save one from a study's page, or with ",
                    tag("code", "selvedge market alerts add NAME FILE"),
                    ".")
                : visit.mayCall("check_market_alerts")
                    ? Ui.form(
                        visit,
                        PageLinks.ALERTS + "/check",
                        tag("p", Ui.button(Tone.STRONG, "Check now")))
                    : null,
            alerts.stream().map(alert -> card(visit, alert))));
  }

  private static Html card(PageRequest visit, AlertTools.Entry alert) {
    return Ui.card(
        alert.name(),
        tag(
            "p.faint",
            "When "
                + PlainWords.condition(alert.document())
                + "; "
                + PlainWords.scope(alert.document())
                + ". Checked through "
                + StudyTextFormatter.time(alert.checkedThrough())
                + " UTC."),
        alert.problem() == null
            ? null
            : Ui.notice(Tone.BAD, "It cannot be checked. " + alert.problem()),
        alert.caveats().stream().map(it -> Ui.notice(Tone.WARNING, it)),
        Ui.table(
            List.of("Market", "Time (UTC)", "Readings", "Found"),
            alert.recurrences().reversed(),
            it ->
                List.of(
                    Html.group(
                        it.symbol(),
                        it.isNew() == null ? null : Html.group(" ", Ui.badge(Tone.GOOD, "New"))),
                    Ui.link(
                        PageLinks.moment(it.symbol(), it.anchorTime())
                            + "?alert="
                            + Html.encode(alert.name()),
                        StudyTextFormatter.time(it.anchorTime())),
                    PlainWords.readings(it.setup()),
                    it.foundAt() == null ? "" : Ui.time(it.foundAt())),
            alert.problem() == null && alert.caveats().isEmpty()
                ? "It has not recurred."
                : "Nothing was found in what has been checked."),
        alert.recurrences().isEmpty() || visit.given("name").isPresent()
            ? null
            : tag(
                "p",
                Ui.link(
                    PageLinks.ALERTS + "?name=" + Html.encode(alert.name()),
                    "All its recurrences")),
        visit.mayCall("remove_market_alert")
            ? Ui.twoStep(
                "Remove",
                "Its recurrences go with it.",
                Ui.form(
                    visit,
                    PageLinks.ALERTS + "/remove",
                    Ui.hidden("name", alert.name()),
                    Ui.button(Tone.BAD, "Remove " + alert.name())))
            : null);
  }
}
