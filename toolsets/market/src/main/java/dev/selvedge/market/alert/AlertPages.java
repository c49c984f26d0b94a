package dev.selvedge.market.alert;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Reply;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.api.web.Visit;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.study.Links;
import dev.selvedge.market.study.Wording;
import java.util.List;
import java.util.stream.Stream;

/** The page of alerts, and the forms that add, check and remove them. */
public final class AlertPages {
  private AlertPages() {}

  public static List<Route> routes() {
    return List.of(
        Route.page(Links.ALERTS, Audience.READER, visit -> page(visit, Stream.empty())),
        Route.form(Links.ALERTS + "/add", Audience.OPERATOR, AlertPages::add),
        Route.form(Links.ALERTS + "/check", Audience.OPERATOR, AlertPages::check),
        Route.form(Links.ALERTS + "/remove", Audience.OPERATOR, AlertPages::remove));
  }

  private static Reply add(Visit visit) {
    visit.call(
        "add_market_alert",
        Json.object()
            .put("name", visit.parameter("name").strip())
            .put("document", visit.parameter("document")),
        AlertTools.Entry.class);
    return new Reply.Redirect(Links.ALERTS);
  }

  private static Reply check(Visit visit) {
    AlertTools.Checks checks =
        visit.call("check_market_alerts", Json.object(), AlertTools.Checks.class);
    return page(
        visit,
        Stream.concat(
            Stream.of(
                Ui.notice(
                    Tone.GOOD, "Found " + Units.count(checks.count(), "new recurrence") + ".")),
            checks.alerts().stream()
                .filter(it -> it.problem() != null)
                .map(it -> Ui.notice(Tone.BAD, it.name() + " was not checked. " + it.problem()))));
  }

  private static Reply remove(Visit visit) {
    visit.call(
        "remove_market_alert",
        new AlertTools.Named(visit.parameter("name")),
        AlertTools.Named.class);
    return new Reply.Redirect(Links.ALERTS);
  }

  private static Reply page(Visit visit, Stream<Html> notices) {
    List<AlertTools.Entry> alerts =
        visit
            .call(
                "list_market_alerts",
                new AlertTools.Which(visit.given("name").orElse(null)),
                AlertTools.Listed.class)
            .alerts();
    return new Reply.Page(
        "Market alerts",
        Html.group(
            Ui.heading(
                "Market alerts",
                "Where saved conditions began to hold in newly imported data. A recurrence predicts"
                    + " nothing."),
            notices,
            alerts.isEmpty()
                ? Ui.empty(
                    "There is none yet. Save one from a study's page, or with ",
                    tag("code", "selvedge market alerts add NAME FILE"),
                    ".")
                : visit.mayCall("check_market_alerts")
                    ? Ui.form(
                        visit,
                        Links.ALERTS + "/check",
                        tag("p", Ui.button(Tone.STRONG, "Check now")))
                    : null,
            alerts.stream().map(alert -> card(visit, alert))));
  }

  private static Html card(Visit visit, AlertTools.Entry alert) {
    return Ui.card(
        alert.name(),
        tag(
            "p.faint",
            alert.condition()
                + ". Checked through "
                + Wording.time(alert.checkedThrough())
                + " UTC."),
        Ui.table(
            List.of("Market", "Time (UTC)", "Readings"),
            alert.recurrences().reversed(),
            it ->
                List.of(
                    it.symbol(),
                    Ui.link(
                        Links.moment(it.symbol(), it.anchorTime()), Wording.time(it.anchorTime())),
                    Wording.readings(it.setup())),
            "It has not recurred."),
        alert.recurrences().isEmpty() || visit.given("name").isPresent()
            ? null
            : tag(
                "p",
                Ui.link(
                    Links.ALERTS + "?name=" + Html.encode(alert.name()), "All its recurrences")),
        visit.mayCall("remove_market_alert")
            ? Ui.twoStep(
                "Remove",
                "Its recurrences go with it.",
                Ui.form(
                    visit,
                    Links.ALERTS + "/remove",
                    Ui.hidden("name", alert.name()),
                    Ui.button(Tone.BAD, "Remove " + alert.name())))
            : null);
  }
}
